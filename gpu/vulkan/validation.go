package vulkan

import (
	"errors"
	"strings"
	"sync"
	"unsafe"

	"github.com/ebitengine/purego"

	"vkperf/gpu/native"
	"vkperf/gpu/vulkan/vk"
)

// ValidateVariable names the environment variable that turns on Khronos's
// validation layer, with its checks of synchronisation. What the layer finds
// then becomes an error.
const ValidateVariable = "VKPERF_VALIDATE"

// findings holds what the layer has said. C callbacks cannot be freed, so one
// serves the whole process.
var findings struct {
	sync.Mutex
	errs []error
}

var findingCallback = sync.OnceValue(func() uintptr {
	return purego.NewCallback(func(_, _ uintptr, data *vk.DebugUtilsMessengerCallbackDataEXT, _ uintptr) uintptr {
		message := native.GoStringAt(data.PMessage)
		if strings.Contains(message, "unknown VkStructureType") { // the driver has features that are newer than the layer
			return 0
		}
		findings.Lock()
		defer findings.Unlock()
		findings.errs = append(findings.errs, errors.New(message))
		return 0
	})
})

// takeFindings returns what the layer has found since the last call.
func takeFindings() error {
	findings.Lock()
	defer findings.Unlock()
	err := errors.Join(findings.errs...)
	findings.errs = nil
	return err
}

// askForValidation adds the layer to info, and returns the extension that this needs.
func askForValidation(info *vk.InstanceCreateInfo) string {
	info.EnabledLayerCount, info.PpEnabledLayerNames = 1, native.CStrings([]string{"VK_LAYER_KHRONOS_validation"})
	info.PNext = unsafe.Pointer(&vk.ValidationFeaturesEXT{
		SType:                         vk.STRUCTURE_TYPE_VALIDATION_FEATURES_EXT,
		EnabledValidationFeatureCount: 1,
		PEnabledValidationFeatures:    new(uint32(vk.VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT)),
	})
	return "VK_EXT_validation_features"
}

func (in *instance) listenToValidation() error {
	var messenger vk.Handle
	err := in.CreateDebugUtilsMessengerEXT(in.handle, &vk.DebugUtilsMessengerCreateInfoEXT{
		SType:           vk.STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
		MessageSeverity: vk.DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
		MessageType:     vk.DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
		PfnUserCallback: findingCallback(),
	}, vk.Null, &messenger)
	if err == nil {
		in.Add(func() error {
			in.DestroyDebugUtilsMessengerEXT(in.handle, messenger, vk.Null)
			return takeFindings()
		})
	}
	return err
}
