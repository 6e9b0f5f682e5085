// An OpenCL layer that makes a software device look like the one that POSE names:
//   pi5    is rusticl on a Raspberry Pi 5: no timer, no profiling queue, no shared virtual memory
//   apple  is Apple silicon, whose events count ticks of 125/3 ns
//   apu    is rusticl on an AMD APU, which does not say that it shares the host's memory
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>
#include <stdlib.h>
#include <string.h>

static cl_icd_dispatch real, posed;

static int posing(const char *name) { return !strcmp(getenv("POSE"), name); }

static cl_int answer(const void *data, size_t bytes, size_t room, void *value, size_t *needed) {
  if (value && room < bytes) return CL_INVALID_VALUE;
  if (value) memcpy(value, data, bytes);
  if (needed) *needed = bytes;
  return CL_SUCCESS;
}

#define NUMBER(type, number) answer(&(type){number}, sizeof(type), room, value, needed)
#define TEXT(text) answer(text, strlen(text) + 1, room, value, needed)

static cl_int device_info(cl_device_id device, cl_device_info name, size_t room, void *value, size_t *needed) {
  switch (name) {
  case CL_DEVICE_TYPE: return NUMBER(cl_device_type, CL_DEVICE_TYPE_GPU);
  case CL_DEVICE_SVM_CAPABILITIES: return NUMBER(cl_bitfield, 0);
  case CL_DEVICE_HOST_UNIFIED_MEMORY: return NUMBER(cl_bool, !posing("apu"));
  case CL_DEVICE_PROFILING_TIMER_RESOLUTION: return NUMBER(size_t, posing("pi5") ? 0 : 1000);
  case CL_DEVICE_NAME:
    return TEXT(posing("pi5") ? "V3D 7.1.7.0" : posing("apple") ? "Apple M2" : "AMD Radeon Graphics (radeonsi, renoir, ACO, DRM 3.61)");
  }
  return real.clGetDeviceInfo(device, name, room, value, needed);
}

static cl_int platform_info(cl_platform_id platform, cl_platform_info name, size_t room, void *value, size_t *needed) {
  if (name == CL_PLATFORM_NAME) return TEXT(posing("apple") ? "Apple" : "rusticl");
  return real.clGetPlatformInfo(platform, name, room, value, needed);
}

static cl_command_queue create_queue(cl_context context, cl_device_id device, cl_command_queue_properties properties, cl_int *status) {
  if (posing("pi5") && properties & CL_QUEUE_PROFILING_ENABLE) return *status = CL_INVALID_QUEUE_PROPERTIES, NULL;
  return real.clCreateCommandQueue(context, device, properties, status);
}

static cl_int profiling_info(cl_event event, cl_profiling_info name, size_t room, void *value, size_t *needed) {
  cl_int status = real.clGetEventProfilingInfo(event, name, room, value, needed);
  if (posing("apple")) *(cl_ulong *)value = *(cl_ulong *)value / 125 * 3;
  return status;
}

// rusticl takes a sub-buffer here, and PoCL does not.
static cl_int copy_image(cl_command_queue queue, cl_mem image, cl_mem buffer, const size_t *origin, const size_t *region, size_t offset,
                         cl_uint count, const cl_event *waits, cl_event *event) {
  cl_mem parent = NULL;
  size_t start = 0;
  real.clGetMemObjectInfo(buffer, CL_MEM_ASSOCIATED_MEMOBJECT, sizeof parent, &parent, NULL);
  real.clGetMemObjectInfo(buffer, CL_MEM_OFFSET, sizeof start, &start, NULL);
  return real.clEnqueueCopyImageToBuffer(queue, image, parent ? parent : buffer, origin, region, start + offset, count, waits, event);
}

cl_int clGetLayerInfo(cl_layer_info name, size_t room, void *value, size_t *needed) {
  return name == CL_LAYER_API_VERSION ? NUMBER(cl_layer_api_version, CL_LAYER_API_VERSION_100) : CL_INVALID_VALUE;
}

cl_int clInitLayer(cl_uint count, const cl_icd_dispatch *target, cl_uint *posed_count, const cl_icd_dispatch **out) {
  *posed_count = count < sizeof real / sizeof(void *) ? count : sizeof real / sizeof(void *);
  memcpy(&real, target, *posed_count * sizeof(void *));
  posed = real;
  posed.clGetDeviceInfo = device_info;
  posed.clGetPlatformInfo = platform_info;
  posed.clCreateCommandQueue = create_queue;
  posed.clGetEventProfilingInfo = profiling_info;
  posed.clEnqueueCopyImageToBuffer = copy_image;
  *out = &posed;
  return CL_SUCCESS;
}
