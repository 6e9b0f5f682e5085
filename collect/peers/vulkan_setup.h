// Opens Vulkan's first device, and builds what the Vulkan peers all need.
#pragma once
#include <vulkan/vulkan.h>

#include "peer.h"

typedef struct {
  VkQueue handle;
  uint32_t family;
  VkCommandPool pool;
} Queue;

static VkPhysicalDevice physical;
static VkPhysicalDeviceProperties properties;
static VkDevice device;
// The first is compute-only, and the others transfer-only, where the device has such queues.
static Queue kernels, uploads, downloads;

static inline Queue get_queue(uint32_t family, uint32_t index) {
  Queue queue = {.family = family};
  vkGetDeviceQueue(device, family, index, &queue.handle);
  CHECK(vkCreateCommandPool(device, &(VkCommandPoolCreateInfo){VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, .queueFamilyIndex = family}, NULL, &queue.pool));
  return queue;
}

static inline void open_vulkan(bool with_transfer_queues) {
  VkInstance instance;
  VkApplicationInfo application = {VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_1};
  CHECK(vkCreateInstance(&(VkInstanceCreateInfo){VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = &application}, NULL, &instance));
  uint32_t count = 1;
  CHECK(vkEnumeratePhysicalDevices(instance, &count, &physical) < 0 || count == 0);
  vkGetPhysicalDeviceProperties(physical, &properties);

  VkQueueFamilyProperties families[16];
  count = 16;
  vkGetPhysicalDeviceQueueFamilyProperties(physical, &count, families);
  uint32_t compute = 0, transfer = 0, transfer_queues = 0;
  for (uint32_t i = 0; i < count; i++) {
    VkQueueFlags flags = families[i].queueFlags & ~(VK_QUEUE_SPARSE_BINDING_BIT | VK_QUEUE_PROTECTED_BIT);
    if ((flags & (VK_QUEUE_COMPUTE_BIT | VK_QUEUE_GRAPHICS_BIT)) == VK_QUEUE_COMPUTE_BIT) compute = i;
    if (flags == VK_QUEUE_TRANSFER_BIT && with_transfer_queues) {
      transfer = i;
      transfer_queues = families[i].queueCount > 1 ? 2 : 1;
    }
  }
  float priorities[] = {1, 1};
  VkDeviceQueueCreateInfo queues[] = {
      {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueFamilyIndex = compute, .queueCount = 1, .pQueuePriorities = priorities},
      {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueFamilyIndex = transfer, .queueCount = transfer_queues, .pQueuePriorities = priorities}};
  VkDeviceCreateInfo info = {VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, .queueCreateInfoCount = transfer_queues ? 2 : 1, .pQueueCreateInfos = queues};
  CHECK(vkCreateDevice(physical, &info, NULL, &device));
  kernels = get_queue(compute, 0);
  uploads = transfer_queues ? get_queue(transfer, 0) : kernels;
  downloads = transfer_queues ? get_queue(transfer, transfer_queues - 1) : kernels;
}

static inline VkPipeline load_pipeline(const char *shaders, const char *file, uint32_t group_size, VkPipelineLayout layout) {
  VkShaderModuleCreateInfo shader = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO};
  shader.pCode = (uint32_t *)read_file(shaders, file, &shader.codeSize);
  VkSpecializationInfo constants = {1, &(VkSpecializationMapEntry){0, 0, 4}, 4, &group_size};
  VkComputePipelineCreateInfo info = {
      VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO, .layout = layout,
      .stage = {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, .stage = VK_SHADER_STAGE_COMPUTE_BIT, .pName = "main", .pSpecializationInfo = &constants}};
  CHECK(vkCreateShaderModule(device, &shader, NULL, &info.stage.module));
  VkPipeline pipeline;
  CHECK(vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
  return pipeline;
}

static inline VkCommandBuffer begin_commands(Queue queue) {
  VkCommandBuffer commands;
  VkCommandBufferAllocateInfo info = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = queue.pool, .commandBufferCount = 1};
  CHECK(vkAllocateCommandBuffers(device, &info, &commands));
  CHECK(vkBeginCommandBuffer(commands, &(VkCommandBufferBeginInfo){VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO}));
  return commands;
}

static inline VkFence new_fence(void) {
  VkFence fence;
  CHECK(vkCreateFence(device, &(VkFenceCreateInfo){VK_STRUCTURE_TYPE_FENCE_CREATE_INFO}, NULL, &fence));
  return fence;
}

static inline VkResult poll_fence(VkFence fence) {
  VkResult status;
  while ((status = vkGetFenceStatus(device, fence)) == VK_NOT_READY) {}
  return status;
}
