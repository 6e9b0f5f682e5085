// Stands in front of the real Vulkan loader, and makes a software device look like the one that POSE names:
//   discrete  has memory of its own, and a family of two copy queues
//   intel     has cached or coherent host memory, never both; the cache is a real second copy
//   pi5       has a Raspberry Pi 5's limits and memory, and runs out of memory when a plan has OOM_GROUPS workgroups
//   moltenvk  refuses an array whose size is a specialisation constant
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vulkan.h>

enum { LOCAL = 1, VISIBLE = 2, COHERENT = 4, CACHED = 8, OOM_GROUPS = 12345 };

#define INSTANCE_CALLS(X) X(GetDeviceProcAddr) X(GetPhysicalDeviceProperties) X(GetPhysicalDeviceProperties2) \
  X(GetPhysicalDeviceQueueFamilyProperties) X(GetPhysicalDeviceMemoryProperties2) X(CreateDevice)
#define DEVICE_CALLS(X) X(GetDeviceQueue) X(CreateCommandPool) X(CreateBuffer) X(GetBufferMemoryRequirements) X(GetImageMemoryRequirements) \
  X(AllocateMemory) X(FreeMemory) X(MapMemory) X(FlushMappedMemoryRanges) X(InvalidateMappedMemoryRanges) \
  X(CmdDispatch) X(EndCommandBuffer) X(CreateShaderModule)
#define DECLARE(call) static PFN_vk##call real##call;
INSTANCE_CALLS(DECLARE) DEVICE_CALLS(DECLARE)

static int posing(const char *name) { return !strcmp(getenv("POSE"), name); }

static VkMemoryPropertyFlags memory_type(uint32_t index) {
  static const VkMemoryPropertyFlags discrete[4] = {LOCAL, VISIBLE | COHERENT, VISIBLE | COHERENT | CACHED},
    intel[4] = {LOCAL, LOCAL | VISIBLE | COHERENT, LOCAL | VISIBLE | CACHED}, pi5[4] = {LOCAL | VISIBLE | COHERENT},
    apple[4] = {LOCAL, LOCAL | VISIBLE | COHERENT | CACHED};
  return (posing("discrete") ? discrete : posing("intel") ? intel : posing("pi5") ? pi5 : apple)[index];
}

static void GetPhysicalDeviceProperties(VkPhysicalDevice device, VkPhysicalDeviceProperties *out) {
  realGetPhysicalDeviceProperties(device, out);
  out->deviceType = posing("discrete") ? VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU : VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU;
  if (!posing("pi5")) return;
  out->limits.maxComputeWorkGroupInvocations = 256;
  out->limits.maxComputeSharedMemorySize = 16 << 10;
  out->limits.maxPerStageDescriptorStorageBuffers = 8;
  out->limits.maxPushConstantsSize = 128;
}

static void GetPhysicalDeviceProperties2(VkPhysicalDevice device, VkPhysicalDeviceProperties2 *out) {
  realGetPhysicalDeviceProperties2(device, out);
  for (VkPhysicalDeviceDriverProperties *next = out->pNext; next; next = next->pNext) {
    if (next->sType != VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES) continue;
    if (posing("pi5")) next->driverID = VK_DRIVER_ID_MESA_V3DV;
    if (posing("moltenvk")) next->driverID = VK_DRIVER_ID_MOLTENVK;
  }
}

static void GetPhysicalDeviceMemoryProperties2(VkPhysicalDevice device, VkPhysicalDeviceMemoryProperties2 *out) {
  realGetPhysicalDeviceMemoryProperties2(device, out);
  VkPhysicalDeviceMemoryProperties *memory = &out->memoryProperties;
  for (memory->memoryTypeCount = 0; memory_type(memory->memoryTypeCount); memory->memoryTypeCount++)
    memory->memoryTypes[memory->memoryTypeCount] = (VkMemoryType){memory_type(memory->memoryTypeCount), 0};
}

// Every queue is really the one that the software device has.
static void GetPhysicalDeviceQueueFamilyProperties(VkPhysicalDevice device, uint32_t *count, VkQueueFamilyProperties *out) {
  uint32_t one = 1;
  realGetPhysicalDeviceQueueFamilyProperties(device, &one, out);
  *count = 1 + posing("discrete");
  if (out && posing("discrete")) out[1] = (VkQueueFamilyProperties){VK_QUEUE_TRANSFER_BIT, 2, 64, {1, 1, 1}};
}

static VkResult CreateDevice(VkPhysicalDevice physical, const VkDeviceCreateInfo *info, const VkAllocationCallbacks *allocator, VkDevice *device) {
  if (posing("discrete") && (info->queueCreateInfoCount != 2 || info->pQueueCreateInfos[1].queueCount != 2)) return VK_ERROR_INITIALIZATION_FAILED;
  VkDeviceCreateInfo real = *info;
  real.queueCreateInfoCount = 1;
  return realCreateDevice(physical, &real, allocator, device);
}

static void GetDeviceQueue(VkDevice device, uint32_t family, uint32_t index, VkQueue *queue) { realGetDeviceQueue(device, 0, 0, queue); }

static VkResult CreateCommandPool(VkDevice device, const VkCommandPoolCreateInfo *info, const VkAllocationCallbacks *allocator, VkCommandPool *pool) {
  VkCommandPoolCreateInfo real = *info;
  real.queueFamilyIndex = 0;
  return realCreateCommandPool(device, &real, allocator, pool);
}

static VkResult CreateBuffer(VkDevice device, const VkBufferCreateInfo *info, const VkAllocationCallbacks *allocator, VkBuffer *buffer) {
  if (posing("discrete") != (info->sharingMode == VK_SHARING_MODE_CONCURRENT)) return VK_ERROR_UNKNOWN;
  VkBufferCreateInfo real = *info;
  real.sharingMode = VK_SHARING_MODE_EXCLUSIVE;
  return realCreateBuffer(device, &real, allocator, buffer);
}

static void GetBufferMemoryRequirements(VkDevice device, VkBuffer buffer, VkMemoryRequirements *out) {
  realGetBufferMemoryRequirements(device, buffer, out);
  out->memoryTypeBits = ~0u;
}

static void GetImageMemoryRequirements(VkDevice device, VkImage image, VkMemoryRequirements *out) {
  realGetImageMemoryRequirements(device, image, out);
  out->memoryTypeBits = ~0u;
}

// The host sees memory that is not coherent through a cache that only flushing and invalidating keep in step.
static struct cache { VkDeviceMemory memory; size_t size; char *real, *lines; } caches[256];

static struct cache *cache_of(VkDeviceMemory memory) {
  for (int i = 0; i < 256; i++) if (caches[i].memory == memory) return &caches[i];
  return NULL;
}

static VkResult AllocateMemory(VkDevice device, const VkMemoryAllocateInfo *info, const VkAllocationCallbacks *allocator, VkDeviceMemory *memory) {
  VkMemoryAllocateInfo real = *info;
  real.memoryTypeIndex = 0;
  VkResult result = realAllocateMemory(device, &real, allocator, memory);
  if (result == VK_SUCCESS && (memory_type(info->memoryTypeIndex) & (VISIBLE | COHERENT)) == VISIBLE)
    *cache_of(VK_NULL_HANDLE) = (struct cache){*memory, info->allocationSize, NULL, calloc(info->allocationSize, 1)};
  return result;
}

static void FreeMemory(VkDevice device, VkDeviceMemory memory, const VkAllocationCallbacks *allocator) {
  struct cache *cache = cache_of(memory);
  if (cache) free(cache->lines), cache->memory = VK_NULL_HANDLE;
  realFreeMemory(device, memory, allocator);
}

static VkResult MapMemory(VkDevice device, VkDeviceMemory memory, VkDeviceSize offset, VkDeviceSize size, VkMemoryMapFlags flags, void **data) {
  VkResult result = realMapMemory(device, memory, offset, size, flags, data);
  struct cache *cache = cache_of(memory);
  if (cache) cache->real = *data, *data = cache->lines;
  return result;
}

static VkResult FlushMappedMemoryRanges(VkDevice device, uint32_t count, const VkMappedMemoryRange *ranges) {
  for (const VkMappedMemoryRange *r = ranges; r < ranges + count; r++)
    memcpy(cache_of(r->memory)->real + r->offset, cache_of(r->memory)->lines + r->offset, r->size);
  return realFlushMappedMemoryRanges(device, count, ranges);
}

static VkResult InvalidateMappedMemoryRanges(VkDevice device, uint32_t count, const VkMappedMemoryRange *ranges) {
  for (const VkMappedMemoryRange *r = ranges; r < ranges + count; r++)
    memcpy(cache_of(r->memory)->lines + r->offset, cache_of(r->memory)->real + r->offset, r->size);
  return realInvalidateMappedMemoryRanges(device, count, ranges);
}

static uint32_t last_groups;

static void CmdDispatch(VkCommandBuffer commands, uint32_t x, uint32_t y, uint32_t z) {
  last_groups = x;
  realCmdDispatch(commands, x, y, z);
}

static VkResult EndCommandBuffer(VkCommandBuffer commands) {
  VkResult result = realEndCommandBuffer(commands);
  if (posing("pi5") && last_groups == OOM_GROUPS) result = VK_ERROR_OUT_OF_HOST_MEMORY;
  last_groups = 0;
  return result;
}

static VkResult CreateShaderModule(VkDevice device, const VkShaderModuleCreateInfo *info, const VkAllocationCallbacks *allocator, VkShaderModule *module) {
  enum { HEADER = 5, TYPE_ARRAY = 28, SPEC_CONSTANT = 50, SPEC_CONSTANT_OP = 52 };
  char special[info->pCode[3]];
  memset(special, 0, sizeof special);
  for (const uint32_t *at = info->pCode + HEADER; at < info->pCode + info->codeSize / 4; at += *at >> 16) {
    uint16_t op = *at;
    if (op == SPEC_CONSTANT || op == SPEC_CONSTANT_OP) special[at[2]] = 1;
    if (op == TYPE_ARRAY && special[at[3]] && posing("moltenvk")) return VK_ERROR_INITIALIZATION_FAILED;
  }
  return realCreateShaderModule(device, info, allocator, module);
}

#define REPLACE(call) if (found && !strcmp(name, "vk" #call)) return real##call = (PFN_vk##call)found, (PFN_vkVoidFunction)call;

static PFN_vkVoidFunction GetDeviceProcAddr(VkDevice device, const char *name) {
  PFN_vkVoidFunction found = realGetDeviceProcAddr(device, name);
  DEVICE_CALLS(REPLACE)
  return found;
}

PFN_vkVoidFunction vkGetInstanceProcAddr(VkInstance instance, const char *name) {
  PFN_vkGetInstanceProcAddr real = dlsym(dlopen(REAL_LOADER, RTLD_NOW | RTLD_DEEPBIND), "vkGetInstanceProcAddr");
  PFN_vkVoidFunction found = real(instance, name);
  INSTANCE_CALLS(REPLACE)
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
