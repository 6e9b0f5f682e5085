// The dispatch floor of OpenCL's first device, from a plain C loop.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include "peer.h"

int main(void) {
  cl_platform_id platform;
  cl_device_id device;
  char name[256];
  CHECK(clGetPlatformIDs(1, &platform, NULL));
  CHECK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
  CHECK(clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof name, name, NULL));
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
  const char *source = "kernel void noop() {}";
  cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
  CHECK(clBuildProgram(program, 1, &device, "", NULL, NULL)); // these fail too if a call above did
  cl_kernel kernel = clCreateKernel(program, "noop", NULL);
  size_t one = 1;
  header();
  FLOOR("opencl", name, "wait=idle", CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &one, &one, 0, NULL, NULL) || clFinish(queue)), );
}
