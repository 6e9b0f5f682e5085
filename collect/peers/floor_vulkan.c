// The dispatch floor of Vulkan's first device, from a plain C loop.
// Usage: floor_vulkan NOOP.spv [graphics]. It takes a compute-only queue unless told otherwise.
#include <vulkan/vulkan.h>

#include "peer.h"

static VkPipeline load_pipeline(VkDevice device, const char *path) {
  static uint32_t code[4096];
  FILE *file = fopen(path, "rb");
  CHECK(file == NULL);
  VkShaderModuleCreateInfo shader = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = fread(code, 1, sizeof code, file), .pCode = code};
  uint32_t group_size = 1;
  VkSpecializationInfo constants = {1, &(VkSpecializationMapEntry){0, 0, 4}, 4, &group_size};
  VkComputePipelineCreateInfo info = {
      VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
      .stage = {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, .stage = VK_SHADER_STAGE_COMPUTE_BIT, .pName = "main", .pSpecializationInfo = &constants}};
  CHECK(vkCreateShaderModule(device, &shader, NULL, &info.stage.module));
  CHECK(vkCreatePipelineLayout(device, &(VkPipelineLayoutCreateInfo){VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO}, NULL, &info.layout));
  VkPipeline pipeline;
  CHECK(vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
  return pipeline;
}

static VkResult poll(VkDevice device, VkFence fence) {
  VkResult status;
  while ((status = vkGetFenceStatus(device, fence)) == VK_NOT_READY) {}
  return status;
}

int main(int argc, char **argv) {
  CHECK(argc < 2);
  VkInstance instance;
  VkApplicationInfo application = {VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_1};
  CHECK(vkCreateInstance(&(VkInstanceCreateInfo){VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = &application}, NULL, &instance));
  VkPhysicalDevice physical[16];
  uint32_t count = 16, family = 0;
  CHECK(vkEnumeratePhysicalDevices(instance, &count, physical));
  VkPhysicalDeviceProperties properties;
  vkGetPhysicalDeviceProperties(physical[0], &properties);
  VkQueueFamilyProperties families[16];
  count = 16;
  vkGetPhysicalDeviceQueueFamilyProperties(physical[0], &count, families);
  for (uint32_t i = 0; i < count && argc == 2; i++)
    if ((families[i].queueFlags & (VK_QUEUE_COMPUTE_BIT | VK_QUEUE_GRAPHICS_BIT)) == VK_QUEUE_COMPUTE_BIT) family = i;

  VkDevice device;
  VkDeviceQueueCreateInfo queues = {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueFamilyIndex = family, .queueCount = 1, .pQueuePriorities = &(float){1}};
  CHECK(vkCreateDevice(physical[0], &(VkDeviceCreateInfo){VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, .queueCreateInfoCount = 1, .pQueueCreateInfos = &queues}, NULL, &device));
  VkQueue queue;
  vkGetDeviceQueue(device, family, 0, &queue);
  VkCommandBufferAllocateInfo allocation = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandBufferCount = 1};
  CHECK(vkCreateCommandPool(device, &(VkCommandPoolCreateInfo){VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, .queueFamilyIndex = family}, NULL, &allocation.commandPool));
  VkCommandBuffer commands;
  CHECK(vkAllocateCommandBuffers(device, &allocation, &commands));
  CHECK(vkBeginCommandBuffer(commands, &(VkCommandBufferBeginInfo){VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO}));
  vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, load_pipeline(device, argv[1]));
  vkCmdDispatch(commands, 1, 1, 1);
  CHECK(vkEndCommandBuffer(commands));
  VkFence fence;
  CHECK(vkCreateFence(device, &(VkFenceCreateInfo){VK_STRUCTURE_TYPE_FENCE_CREATE_INFO}, NULL, &fence));

  VkSubmitInfo submit = {VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands};
  header();
  FLOOR("vulkan", properties.deviceName, "wait=idle", CHECK(vkQueueSubmit(queue, 1, &submit, VK_NULL_HANDLE) || vkQueueWaitIdle(queue)), );
  FLOOR("vulkan", properties.deviceName, "wait=poll", CHECK(vkQueueSubmit(queue, 1, &submit, fence) || poll(device, fence)),
        CHECK(vkResetFences(device, 1, &fence)));
}
