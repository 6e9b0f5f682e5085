// The dispatch floor of Vulkan's first device, from a plain C loop. Usage: floor_vulkan SHADERS
#include "vulkan_setup.h"

int main(int argc, char **argv) {
  CHECK(argc != 2);
  open_vulkan(false);
  VkPipelineLayout layout;
  CHECK(vkCreatePipelineLayout(device, &(VkPipelineLayoutCreateInfo){VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO}, NULL, &layout));
  VkCommandBuffer commands = begin_commands(kernels);
  vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, load_pipeline(argv[1], "spirv/noop.spv", 1, layout));
  vkCmdDispatch(commands, 1, 1, 1);
  CHECK(vkEndCommandBuffer(commands));
  VkFence fence = new_fence();

  VkQueue queue = kernels.handle;
  VkSubmitInfo submit = {VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands};
  header();
  FLOOR("vulkan", properties.deviceName, "wait=idle", CHECK(vkQueueSubmit(queue, 1, &submit, VK_NULL_HANDLE) || vkQueueWaitIdle(queue)), );
  FLOOR("vulkan", properties.deviceName, "wait=poll", CHECK(vkQueueSubmit(queue, 1, &submit, fence) || poll_fence(fence)),
        CHECK(vkResetFences(device, 1, &fence)));
}
