// vp9-mc on OpenCL's first device. vp9_routes.h has the routes and main.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include "vp9_routes.h"

// Sets result to what call makes. The call's last argument is &error.
#define MAKE(result, call) \
  do {                     \
    cl_int error;          \
    result = call;         \
    CHECK(error);          \
  } while (0)

// NVIDIA's driver moves an ordinary buffer to the device for a kernel. Its extension
// cl_nv_create_buffer can make one that stays on the host.
static cl_mem (*create_buffer_nv)(cl_context, cl_mem_flags, cl_bitfield, size_t, void *, cl_int *);
enum { MEM_LOCATION_HOST_NV = 1 };

static cl_context context;
static cl_program program;
static cl_command_queue uploads, kernels, downloads;
static Arrays pageable, pinned;
// Each chunk has buffers of its own, since two queues may not change one buffer at once.
static cl_mem buffers[MOST_CHUNKS][BUFFERS];
static cl_kernel launches[MOST_CHUNKS];
static int prepared_chunks;
static bool mapped[BUFFERS];
static cl_event events[2 * MOST_CHUNKS + 1]; // those of the batch in flight
static int event_count;

static uint8_t *map(cl_mem buffer, cl_bool blocking, cl_map_flags flags, size_t bytes, cl_event *done) {
  uint8_t *mapping;
  MAKE(mapping, clEnqueueMapBuffer(kernels, buffer, blocking, flags, 0, bytes, 0, NULL, done, &error));
  return mapping;
}

static const char *open_device(const Request *request) {
  cl_platform_id platform;
  cl_device_id device;
  char name[256];
  CHECK(clGetPlatformIDs(1, &platform, NULL));
  CHECK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
  CHECK(clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof name, name, NULL));
  create_buffer_nv = clGetExtensionFunctionAddressForPlatform(platform, "clCreateBufferNV");
  printf("# opencl: %s%s\n", name, create_buffer_nv ? ", mapped through clCreateBufferNV" : "");
  MAKE(context, clCreateContext(NULL, 1, &device, NULL, NULL, &error));
  MAKE(uploads, clCreateCommandQueue(context, device, 0, &error));
  MAKE(kernels, clCreateCommandQueue(context, device, 0, &error));
  MAKE(downloads, clCreateCommandQueue(context, device, 0, &error));
  const char *texts[] = {read_file(request->shaders, "src/prelude.cl", NULL), read_file(request->shaders, "src/vp9_mc.kernel", NULL)};
  MAKE(program, clCreateProgramWithSource(context, 2, texts, NULL, &error));
  CHECK(clBuildProgram(program, 1, &device, "-DGROUP_SIZE=256u", NULL, NULL));
  pageable = pageable_arrays(request->largest);
  for (int b = 0; b < BUFFERS; b++) {
    cl_mem buffer;
    MAKE(buffer, clCreateBuffer(context, CL_MEM_ALLOC_HOST_PTR, request->largest * BLOCK_BYTES[b], NULL, &error));
    pinned.of[b] = map(buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, request->largest * BLOCK_BYTES[b], NULL);
  }
  return "opencl";
}

static void unmap_all(void) {
  for (int b = 0; b < BUFFERS; b++)
    if (mapped[b]) CHECK(clEnqueueUnmapMemObject(kernels, buffers[0][b], host.of[b], 0, NULL, NULL));
}

// The host is about to rewrite an input, so nothing need be read back for it.
static uint8_t *map_for_host(int buffer, cl_event *done) {
  return map(buffers[0][buffer], CL_FALSE, buffer == OUTPUT ? CL_MAP_READ : CL_MAP_WRITE_INVALIDATE_REGION, blocks * BLOCK_BYTES[buffer], done);
}

static void release_case(void) {
  unmap_all();
  CHECK(clFinish(kernels));
  for (int chunk = 0; chunk < prepared_chunks; chunk++) {
    CHECK(clReleaseKernel(launches[chunk]));
    for (int b = 0; b < BUFFERS; b++) CHECK(clReleaseMemObject(buffers[chunk][b]));
  }
}

static cl_mem new_buffer(int b, size_t bytes) {
  cl_mem buffer;
  cl_mem_flags access = b == OUTPUT ? CL_MEM_WRITE_ONLY : CL_MEM_READ_ONLY;
  if (memory_of(b) != MAPPED) {
    MAKE(buffer, clCreateBuffer(context, access, bytes, NULL, &error));
    CHECK(clEnqueueFillBuffer(kernels, buffer, &(cl_uint){0}, sizeof(cl_uint), 0, bytes, 0, NULL, NULL));
  } else if (create_buffer_nv != NULL) {
    MAKE(buffer, create_buffer_nv(context, access, MEM_LOCATION_HOST_NV, bytes, NULL, &error));
  } else {
    MAKE(buffer, clCreateBuffer(context, access | CL_MEM_ALLOC_HOST_PTR, bytes, NULL, &error));
  }
  return buffer;
}

static bool prepare(void) {
  if (route.chunks > 1 && (route.input == MAPPED || route.output == MAPPED)) return false; // the chunks' mappings would not be one array
  release_case();
  prepared_chunks = route.chunks;
  for (int chunk = 0; chunk < route.chunks; chunk++) {
    MAKE(launches[chunk], clCreateKernel(program, "run", &error));
    for (int b = 0; b < BUFFERS; b++) {
      buffers[chunk][b] = new_buffer(b, chunk_blocks(chunk) * BLOCK_BYTES[b]);
      CHECK(clSetKernelArg(launches[chunk], b, sizeof(cl_mem), &buffers[chunk][b]));
    }
    cl_uint values[] = {chunk_blocks(chunk), OUTPUT_STRIDE, SOURCE_STRIDE, 0};
    for (int i = 0; i < 4; i++) CHECK(clSetKernelArg(launches[chunk], BUFFERS + i, sizeof(cl_uint), &values[i]));
  }
  for (int b = 0; b < BUFFERS; b++) {
    mapped[b] = memory_of(b) == MAPPED;
    host.of[b] = mapped[b] ? map_for_host(b, NULL) : memory_of(b) == PAGEABLE ? pageable.of[b] : pinned.of[b];
  }
  CHECK(clFinish(kernels));
  return true;
}

// after and done may be NULL.
static void copy(cl_command_queue queue, int buffer, int chunk, cl_event *after, cl_event *done) {
  size_t bytes = chunk_blocks(chunk) * BLOCK_BYTES[buffer];
  uint8_t *data = host.of[buffer] + chunk_start(chunk) * BLOCK_BYTES[buffer];
  if (buffer == OUTPUT) {
    CHECK(clEnqueueReadBuffer(queue, buffers[chunk][buffer], CL_FALSE, 0, bytes, data, after != NULL, after, done));
  } else {
    CHECK(clEnqueueWriteBuffer(queue, buffers[chunk][buffer], CL_FALSE, 0, bytes, data, after != NULL, after, done));
  }
}

static void launch(int chunk, cl_event *after, cl_event *done) {
  size_t group = 8 * GROUP_BLOCKS, all = groups_for(chunk_blocks(chunk)) * group;
  CHECK(clEnqueueNDRangeKernel(kernels, launches[chunk], 1, NULL, &all, &group, after != NULL, after, done));
}

static void upload(void) {
  copy(kernels, RECORDS, 0, NULL, NULL);
  copy(kernels, SOURCE, 0, NULL, NULL);
  CHECK(clFinish(kernels));
}

static void download(void) {
  copy(kernels, OUTPUT, 0, NULL, NULL);
  CHECK(clFinish(kernels));
}

static cl_event *new_event(bool wanted) { return wanted ? &events[event_count++] : NULL; }

// A mapped buffer is the host's between batches, so the batch unmaps it and maps it again.
static void enqueue_whole(bool poll) {
  unmap_all();
  if (is_copied(SOURCE)) {
    copy(kernels, RECORDS, 0, NULL, NULL);
    copy(kernels, SOURCE, 0, NULL, NULL);
  }
  // NVIDIA completes a map's event before the kernel ahead of it has run, so both are polled.
  launch(0, NULL, new_event(poll && !is_copied(OUTPUT)));
  if (mapped[RECORDS]) host.of[RECORDS] = map_for_host(RECORDS, NULL);
  if (mapped[SOURCE]) host.of[SOURCE] = map_for_host(SOURCE, NULL);
  if (mapped[OUTPUT]) host.of[OUTPUT] = map_for_host(OUTPUT, new_event(poll));
  if (is_copied(OUTPUT)) copy(kernels, OUTPUT, 0, NULL, new_event(poll));
}

static void enqueue_chunks(bool poll) {
  for (int chunk = 0; chunk < route.chunks; chunk++) {
    cl_event *uploaded = new_event(true), *computed = new_event(true);
    copy(uploads, RECORDS, chunk, NULL, NULL);
    copy(uploads, SOURCE, chunk, NULL, uploaded);
    CHECK(clFlush(uploads));
    launch(chunk, uploaded, computed);
    CHECK(clFlush(kernels));
    copy(downloads, OUTPUT, chunk, computed, new_event(poll && chunk == route.chunks - 1));
    CHECK(clFlush(downloads));
  }
}

static void execute(bool poll) {
  cl_command_queue last = route.chunks > 1 ? downloads : kernels;
  (route.chunks > 1 ? enqueue_chunks : enqueue_whole)(poll);
  CHECK(poll ? clFlush(last) : clFinish(last));
  for (int i = 0; poll && i < event_count; i++)
    for (cl_int state = CL_QUEUED; state != CL_COMPLETE;)
      CHECK(clGetEventInfo(events[i], CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL) || state < 0);
}

static void recycle(void) {
  while (event_count > 0) CHECK(clReleaseEvent(events[--event_count]));
}
