// Stands in front of the real Vulkan loader, to cause faults that no real driver will on demand.
// FAULT names one. Those that strike once do so at a submit of FAULT_GROUPS workgroups, and
// leave the file FAULT_FILE, in which the process's id is written.
#include <dlfcn.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>
#include <vulkan/vulkan.h>

static PFN_vkGetInstanceProcAddr instance_address;
static PFN_vkGetDeviceProcAddr device_address;
static PFN_vkQueueSubmit submit;
static PFN_vkCmdDispatch dispatch;
static PFN_vkGetPhysicalDeviceProperties properties;
static PFN_vkGetPhysicalDeviceQueueFamilyProperties families;
static PFN_vkGetQueryPoolResults results;
static PFN_vkBeginCommandBuffer begin;
static uint32_t last_groups;

// The workgroups of a command buffer's last dispatch: 0 for one that only copies.
static uint32_t *groups_of(VkCommandBuffer commands) {
  static struct { VkCommandBuffer commands; uint32_t groups; } all[4096];
  size_t i = 0;
  while (i < 4095 && all[i].commands && all[i].commands != commands) i++;
  all[i].commands = commands;
  return &all[i].groups;
}

static VkResult faulty_begin(VkCommandBuffer commands, const VkCommandBufferBeginInfo *info) {
  *groups_of(commands) = 0;
  return begin(commands, info);
}

static int fault(const char *name) { return strstr(getenv("FAULT"), name) != NULL; }

static int strikes(void) {
  if (!getenv("FAULT_GROUPS") || last_groups != (uint32_t)atoi(getenv("FAULT_GROUPS"))) return 0;
  int file = open(getenv("FAULT_FILE"), O_WRONLY | O_CREAT | O_EXCL, 0600);
  return file >= 0 && dprintf(file, "%d", getpid()) > 0;
}

static void faulty_dispatch(VkCommandBuffer commands, uint32_t x, uint32_t y, uint32_t z) {
  last_groups = *groups_of(commands) = x;
  dispatch(commands, fault("idle") ? 0 : x, y, z);
}

static VkResult faulty_submit(VkQueue queue, uint32_t count, const VkSubmitInfo *infos, VkFence fence) {
  if (fault("chatty")) dprintf(STDOUT_FILENO, "driver says,\"hello\033[2J\n");
  for (uint32_t i = 0; fault("slow") && count > 0 && i < infos->commandBufferCount; i++) {
    uint32_t groups = *groups_of(infos->pCommandBuffers[i]);
    if (groups != 1024) usleep(groups * atoi(getenv("FAULT_US"))); // 1024 are the spin that wakes a GPU
  }
  if (strikes()) {
    if (fault("lost")) return VK_ERROR_DEVICE_LOST;
    if (fault("crash")) *(volatile int *)NULL = 1;
    for (;;) pause();
  }
  return submit(queue, count, infos, fence);
}

static void faulty_properties(VkPhysicalDevice device, VkPhysicalDeviceProperties *out) {
  properties(device, out);
  if (fault("hardware")) out->deviceType = VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU;
  if (fault("discrete")) out->deviceType = VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU;
}

static void faulty_families(VkPhysicalDevice device, uint32_t *count, VkQueueFamilyProperties *out) {
  families(device, count, out);
  for (uint32_t i = 0; out && fault("timerless") && i < *count; i++) out[i].timestampValidBits = 0;
}

// Every third reading of the timestamps ends before it begins.
static VkResult faulty_results(VkDevice device, VkQueryPool pool, uint32_t first, uint32_t count, size_t bytes, void *data, VkDeviceSize stride, VkQueryResultFlags flags) {
  static int readings;
  VkResult result = results(device, pool, first, count, bytes, data, stride, flags);
  uint64_t *ticks = data;
  if (fault("backwards") && ++readings % 3 == 0) ticks[count - 1] = ticks[0] - 1000;
  return result;
}

#define REPLACE(call, real, faulty) \
  if (found && !strcmp(name, #call)) return real = (PFN_##call)found, (PFN_vkVoidFunction)faulty

static PFN_vkVoidFunction faulty_device_address(VkDevice device, const char *name) {
  PFN_vkVoidFunction found = device_address(device, name);
  REPLACE(vkQueueSubmit, submit, faulty_submit);
  REPLACE(vkGetQueryPoolResults, results, faulty_results);
  REPLACE(vkBeginCommandBuffer, begin, faulty_begin);
  REPLACE(vkCmdDispatch, dispatch, faulty_dispatch);
  return found;
}

PFN_vkVoidFunction vkGetInstanceProcAddr(VkInstance instance, const char *name) {
  if (!instance_address) instance_address = dlsym(dlopen(REAL_LOADER, RTLD_NOW | RTLD_DEEPBIND), "vkGetInstanceProcAddr");
  PFN_vkVoidFunction found = instance_address(instance, name);
  REPLACE(vkGetDeviceProcAddr, device_address, faulty_device_address);
  REPLACE(vkGetPhysicalDeviceProperties, properties, faulty_properties);
  REPLACE(vkGetPhysicalDeviceQueueFamilyProperties, families, faulty_families);
  return found;
}

#define REAL(call) ((PFN_##call)vkGetInstanceProcAddr(NULL, #call))

VkResult vkEnumerateInstanceVersion(uint32_t *version) { return REAL(vkEnumerateInstanceVersion)(version); }

VkResult vkEnumerateInstanceExtensionProperties(const char *layer, uint32_t *count, VkExtensionProperties *out) {
  return REAL(vkEnumerateInstanceExtensionProperties)(layer, count, out);
}

VkResult vkCreateInstance(const VkInstanceCreateInfo *info, const VkAllocationCallbacks *allocator, VkInstance *instance) {
  return REAL(vkCreateInstance)(info, allocator, instance);
}
