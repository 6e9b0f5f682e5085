// vp9-mc on Vulkan's first device. vp9_routes.h has the routes and main.
#include "vp9_routes.h"
#include "vulkan_setup.h"

static VkBuffer on_host[BUFFERS], on_device[BUFFERS];
static Arrays pageable, pinned; // pinned is on_host, mapped
static VkPipelineLayout layout;
static VkPipeline pipeline;
static VkDescriptorSet sets[MOST_CHUNKS];
static VkSemaphore uploaded[MOST_CHUNKS], computed[MOST_CHUNKS];
static VkFence fence;

// What a batch submits to one queue: a command buffer for each chunk.
typedef struct {
  VkQueue queue;
  VkCommandBuffer commands[MOST_CHUNKS];
  VkSubmitInfo submits[MOST_CHUNKS];
} Stage;
static Stage stages[3];
static int stage_count;

// Drivers list the plainest memory type first. mapping may be NULL.
static VkBuffer new_buffer(size_t bytes, VkMemoryPropertyFlags flags, uint8_t **mapping) {
  VkBufferCreateInfo info = {
      VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = bytes,
      .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT,
      .sharingMode = uploads.family == kernels.family ? VK_SHARING_MODE_EXCLUSIVE : VK_SHARING_MODE_CONCURRENT,
      .queueFamilyIndexCount = 2, .pQueueFamilyIndices = (uint32_t[]){kernels.family, uploads.family}};
  VkBuffer buffer;
  CHECK(vkCreateBuffer(device, &info, NULL, &buffer));
  VkMemoryRequirements needs;
  vkGetBufferMemoryRequirements(device, buffer, &needs);
  VkPhysicalDeviceMemoryProperties offered;
  vkGetPhysicalDeviceMemoryProperties(physical, &offered);
  uint32_t type = 0;
  while (type < offered.memoryTypeCount && !(needs.memoryTypeBits >> type & 1 && (offered.memoryTypes[type].propertyFlags & flags) == flags)) type++;
  CHECK(type == offered.memoryTypeCount);
  VkDeviceMemory memory;
  CHECK(vkAllocateMemory(device, &(VkMemoryAllocateInfo){VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, NULL, needs.size, type}, NULL, &memory));
  CHECK(vkBindBufferMemory(device, buffer, memory, 0));
  if (mapping != NULL) CHECK(vkMapMemory(device, memory, 0, VK_WHOLE_SIZE, 0, (void **)mapping));
  return buffer;
}

static const char *open_device(const Request *request) {
  open_vulkan(!request->frames);
  printf("# vulkan: %s\n", properties.deviceName);
  pageable = pageable_arrays(request->largest);
  VkDescriptorSetLayoutBinding bindings[BUFFERS];
  for (int b = 0; b < BUFFERS; b++) {
    size_t bytes = request->largest * BLOCK_BYTES[b];
    on_host[b] = new_buffer(bytes, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT | VK_MEMORY_PROPERTY_HOST_CACHED_BIT, &pinned.of[b]);
    on_device[b] = new_buffer(bytes, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, NULL);
    bindings[b] = (VkDescriptorSetLayoutBinding){b, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_COMPUTE_BIT};
  }
  VkDescriptorSetLayout set_layout;
  VkDescriptorSetLayoutCreateInfo set_info = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, .bindingCount = BUFFERS, .pBindings = bindings};
  CHECK(vkCreateDescriptorSetLayout(device, &set_info, NULL, &set_layout));
  VkPipelineLayoutCreateInfo layout_info = {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, .setLayoutCount = 1, .pSetLayouts = &set_layout,
                                            .pushConstantRangeCount = 1, .pPushConstantRanges = &(VkPushConstantRange){VK_SHADER_STAGE_COMPUTE_BIT, 0, 16}};
  CHECK(vkCreatePipelineLayout(device, &layout_info, NULL, &layout));
  pipeline = load_pipeline(request->shaders, "spirv/vp9_mc.spv", 8 * GROUP_BLOCKS, layout);

  VkDescriptorPoolCreateInfo pool_info = {VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, .maxSets = MOST_CHUNKS, .poolSizeCount = 1,
                                          .pPoolSizes = &(VkDescriptorPoolSize){VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, MOST_CHUNKS * BUFFERS}};
  VkDescriptorSetAllocateInfo allocation = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, .descriptorSetCount = 1, .pSetLayouts = &set_layout};
  CHECK(vkCreateDescriptorPool(device, &pool_info, NULL, &allocation.descriptorPool));
  VkSemaphoreCreateInfo semaphore = {VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO};
  for (int chunk = 0; chunk < MOST_CHUNKS; chunk++) {
    CHECK(vkAllocateDescriptorSets(device, &allocation, &sets[chunk]));
    CHECK(vkCreateSemaphore(device, &semaphore, NULL, &uploaded[chunk]) || vkCreateSemaphore(device, &semaphore, NULL, &computed[chunk]));
  }
  fence = new_fence();
  return "vulkan";
}

// Makes what stage from wrote visible to stage to.
static void barrier(VkCommandBuffer commands, VkPipelineStageFlags from, VkPipelineStageFlags to) {
  VkAccessFlags written = from == VK_PIPELINE_STAGE_TRANSFER_BIT ? VK_ACCESS_TRANSFER_WRITE_BIT : VK_ACCESS_SHADER_WRITE_BIT;
  VkMemoryBarrier memory = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, written, VK_ACCESS_MEMORY_READ_BIT};
  vkCmdPipelineBarrier(commands, from, to, 0, 1, &memory, 0, NULL, 0, NULL);
}

static void record_copy(VkCommandBuffer commands, int buffer, size_t first, size_t count) {
  size_t at = first * BLOCK_BYTES[buffer];
  VkBuffer from = buffer == OUTPUT ? on_device[buffer] : on_host[buffer], to = buffer == OUTPUT ? on_host[buffer] : on_device[buffer];
  vkCmdCopyBuffer(commands, from, to, 1, &(VkBufferCopy){at, at, count * BLOCK_BYTES[buffer]});
}

static void record_upload(VkCommandBuffer commands, int chunk) {
  if (chunk == 0) record_copy(commands, RECORDS, 0, blocks);
  record_copy(commands, SOURCE, chunk_start(chunk), chunk_blocks(chunk));
}

static void record_download(VkCommandBuffer commands, int chunk) {
  record_copy(commands, OUTPUT, chunk_start(chunk), chunk_blocks(chunk));
  if (chunk == route.chunks - 1) barrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_HOST_BIT);
}

static void record_kernel(VkCommandBuffer commands, int chunk) {
  for (int b = 0; b < BUFFERS; b++) {
    VkDescriptorBufferInfo range = {memory_of(b) == MAPPED ? on_host[b] : on_device[b], chunk_start(chunk) * BLOCK_BYTES[b], chunk_blocks(chunk) * BLOCK_BYTES[b]};
    VkWriteDescriptorSet write = {VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, .dstSet = sets[chunk], .dstBinding = b, .descriptorCount = 1,
                                  .descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, .pBufferInfo = &range};
    vkUpdateDescriptorSets(device, 1, &write, 0, NULL);
  }
  uint32_t values[] = {chunk_blocks(chunk), OUTPUT_STRIDE, SOURCE_STRIDE, 0};
  vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
  vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout, 0, 1, &sets[chunk], 0, NULL);
  vkCmdPushConstants(commands, layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof values, values);
  vkCmdDispatch(commands, groups_for(chunk_blocks(chunk)), 1, 1);
  if (route.output == MAPPED && chunk == route.chunks - 1) barrier(commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_PIPELINE_STAGE_HOST_BIT);
}

// A batch of one chunk is one command buffer.
static void record_batch(VkCommandBuffer commands, int chunk) {
  if (is_copied(SOURCE)) {
    record_upload(commands, chunk);
    barrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT);
  }
  record_kernel(commands, chunk);
  if (is_copied(OUTPUT)) {
    barrier(commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_PIPELINE_STAGE_TRANSFER_BIT);
    record_download(commands, chunk);
  }
}

// waits and signals hold a semaphore for each chunk, or are NULL.
static void add_stage(Queue queue, void (*record)(VkCommandBuffer, int), VkSemaphore *waits, VkSemaphore *signals) {
  static const VkPipelineStageFlags everything = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
  Stage *stage = &stages[stage_count++];
  stage->queue = queue.handle;
  for (int chunk = 0; chunk < route.chunks; chunk++) {
    stage->commands[chunk] = begin_commands(queue);
    record(stage->commands[chunk], chunk);
    CHECK(vkEndCommandBuffer(stage->commands[chunk]));
    stage->submits[chunk] = (VkSubmitInfo){
        VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &stage->commands[chunk],
        .waitSemaphoreCount = waits != NULL, .pWaitSemaphores = waits ? &waits[chunk] : NULL, .pWaitDstStageMask = &everything,
        .signalSemaphoreCount = signals != NULL, .pSignalSemaphores = signals ? &signals[chunk] : NULL};
  }
}

// Runs commands outside any timing, with a barrier on each side.
static void run_once(void (*record)(VkCommandBuffer, int)) {
  VkCommandBuffer commands = begin_commands(kernels);
  barrier(commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_PIPELINE_STAGE_TRANSFER_BIT);
  record(commands, 0);
  barrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT);
  CHECK(vkEndCommandBuffer(commands));
  VkSubmitInfo submit = {VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands};
  CHECK(vkQueueSubmit(kernels.handle, 1, &submit, VK_NULL_HANDLE) || vkQueueWaitIdle(kernels.handle));
}

static void record_wipe(VkCommandBuffer commands, int chunk) {
  for (int b = 0; b < BUFFERS; b++)
    if (memory_of(b) != MAPPED) vkCmdFillBuffer(commands, on_device[b], 0, blocks * BLOCK_BYTES[b], 0);
}

static bool prepare(void) {
  run_once(record_wipe);
  stage_count = 0;
  if (route.chunks == 1) {
    add_stage(kernels, record_batch, NULL, NULL);
  } else {
    if (is_copied(SOURCE)) add_stage(uploads, record_upload, NULL, uploaded);
    add_stage(kernels, record_kernel, is_copied(SOURCE) ? uploaded : NULL, is_copied(OUTPUT) ? computed : NULL);
    if (is_copied(OUTPUT)) add_stage(downloads, record_download, computed, NULL);
  }
  host = route.input == PAGEABLE ? pageable : pinned;
  return true;
}

static void upload(void) { run_once(record_upload); }
static void download(void) { run_once(record_download); }

// Vulkan cannot copy from pageable memory, so the host stages it.
static void execute(bool poll) {
  if (route.input == PAGEABLE) write_input(pinned, pageable, blocks);
  for (int i = 0; i < stage_count; i++) CHECK(vkQueueSubmit(stages[i].queue, route.chunks, stages[i].submits, i == stage_count - 1 ? fence : VK_NULL_HANDLE));
  CHECK(poll ? poll_fence(fence) : vkWaitForFences(device, 1, &fence, VK_TRUE, UINT64_MAX));
  if (route.output == PAGEABLE) memcpy(pageable.of[OUTPUT], pinned.of[OUTPUT], blocks * BLOCK_BYTES[OUTPUT]);
}

static void recycle(void) { CHECK(vkResetFences(device, 1, &fence)); }
