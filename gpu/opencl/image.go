package opencl

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unsafe"

	"vkperf/gpu"
	"vkperf/gpu/abi"
	"vkperf/gpu/native"
	"vkperf/gpu/opencl/cl"
)

// shapes gives the type of the memory object, and its type in OpenCL C.
var shapes = map[abi.Shape]struct {
	objectType uint32
	typeName   string
}{
	abi.Image1D:      {cl.MEM_OBJECT_IMAGE1D, "image1d_t"},
	abi.Image2D:      {cl.MEM_OBJECT_IMAGE2D, "image2d_t"},
	abi.Image3D:      {cl.MEM_OBJECT_IMAGE3D, "image3d_t"},
	abi.Image1DArray: {cl.MEM_OBJECT_IMAGE1D_ARRAY, "image1d_array_t"},
	abi.Image2DArray: {cl.MEM_OBJECT_IMAGE2D_ARRAY, "image2d_array_t"},
}

// sizeLimits names the device's limit along each axis, by the type of the memory object.
var sizeLimits = map[uint32][]uint32{
	cl.MEM_OBJECT_IMAGE1D:        {cl.DEVICE_IMAGE2D_MAX_WIDTH},
	cl.MEM_OBJECT_IMAGE2D:        {cl.DEVICE_IMAGE2D_MAX_WIDTH, cl.DEVICE_IMAGE2D_MAX_HEIGHT},
	cl.MEM_OBJECT_IMAGE3D:        {cl.DEVICE_IMAGE3D_MAX_WIDTH, cl.DEVICE_IMAGE3D_MAX_HEIGHT, cl.DEVICE_IMAGE3D_MAX_DEPTH},
	cl.MEM_OBJECT_IMAGE1D_ARRAY:  {cl.DEVICE_IMAGE2D_MAX_WIDTH, cl.DEVICE_IMAGE_MAX_ARRAY_SIZE},
	cl.MEM_OBJECT_IMAGE2D_ARRAY:  {cl.DEVICE_IMAGE2D_MAX_WIDTH, cl.DEVICE_IMAGE2D_MAX_HEIGHT, cl.DEVICE_IMAGE_MAX_ARRAY_SIZE},
	cl.MEM_OBJECT_IMAGE1D_BUFFER: {cl.DEVICE_IMAGE_MAX_BUFFER_SIZE},
}

func checkShape(declared declaration, image gpu.Image) error {
	for shape, known := range shapes {
		if shape != image.Shape && strings.Contains(declared.typeName, known.typeName) {
			return fmt.Errorf("a %s is bound", image)
		}
	}
	return nil
}

// formatOf has a zero where OpenCL 1.2 has no such format.
func formatOf(format gpu.Format) cl.ImageFormat {
	texel := format.Texel()
	if texel.Packed || texel.Bytes == 0 {
		return cl.ImageFormat{}
	}
	byBytes := [...]map[int]uint32{
		gpu.Unorm:  {1: cl.UNORM_INT8, 2: cl.UNORM_INT16},
		gpu.Snorm:  {1: cl.SNORM_INT8, 2: cl.SNORM_INT16},
		gpu.Uint:   {1: cl.UNSIGNED_INT8, 2: cl.UNSIGNED_INT16, 4: cl.UNSIGNED_INT32},
		gpu.Sint:   {1: cl.SIGNED_INT8, 2: cl.SIGNED_INT16, 4: cl.SIGNED_INT32},
		gpu.Sfloat: {2: cl.HALF_FLOAT, 4: cl.FLOAT},
	}[texel.Encoding]
	return cl.ImageFormat{
		ChannelOrder:    map[string]uint32{"r": cl.R, "rg": cl.RG, "rgba": cl.RGBA, "bgra": cl.BGRA}[texel.Channels],
		ChannelDataType: byBytes[texel.Bytes/len(texel.Channels)],
	}
}

// NewImage implements gpu.ImageDevice. A Mapped image is in the host's own pages, as a buffer is with the hostPointer sharing.
func (d *device) NewImage(image gpu.Image, memory gpu.Memory) (_ gpu.Buffer, err error) {
	shape, ok := shapes[image.Shape]
	if !ok {
		return nil, gpu.Unsupported("OpenCL has no %s images", image.Shape)
	}
	if memory == gpu.Mapped && d.info.Type == gpu.Discrete {
		return nil, gpu.Unsupported("OpenCL cannot keep a discrete GPU's image in the host's memory")
	}
	b := &buffer{device: d, image: &image, size: image.Bytes(), memory: memory}
	defer b.CloseIf(&err)
	description := cl.ImageDesc{
		Type: shape.objectType, Width: uintptr(image.Size[0]), Height: uintptr(image.Size[1]), Depth: uintptr(image.Size[2]),
		ArraySize: uintptr(image.Size[image.Shape.Axes()-1]),
	}
	b.handle, err = d.createImage(&b.Cleanup, image, &description, memory)
	if err == nil && memory == gpu.Mapped {
		err = b.keepMapped(&b.Cleanup)
	}
	return b, err
}

// newTexelView shows a region as an image that lives as long as owner.
func (d *device) newTexelView(owner *gpu.Cleanup, part region, format gpu.Format) (cl.Handle, error) {
	width := part.size / uint64(max(format.Texel().Bytes, 1))
	part.size = part.buffer.size - part.offset // the width bounds the view, so one at offset 0 needs no sub-buffer
	object, err := part.object()
	if err != nil {
		return cl.Null, err
	}
	view, err := d.createImage(owner, gpu.Image{Shape: abi.Image1D, Size: [3]uint32{uint32(width), 1, 1}, Format: format},
		&cl.ImageDesc{Type: cl.MEM_OBJECT_IMAGE1D_BUFFER, Width: uintptr(width), Buffer: object}, gpu.OnDevice)
	if part.offset > 0 && native.StatusOf(err) == cl.INVALID_MEM_OBJECT { // as on PoCL
		return cl.Null, gpu.Unsupported("the driver takes a texel buffer only from the start of a buffer")
	}
	return view, err
}

func (d *device) createImage(owner *gpu.Cleanup, image gpu.Image, description *cl.ImageDesc, memory gpu.Memory) (cl.Handle, error) {
	offered, err := enumerate(func(capacity uint32, formats *cl.ImageFormat, count *uint32) error {
		return d.cl.GetSupportedImageFormats(d.context, cl.MEM_READ_WRITE, description.Type, capacity, formats, count)
	})
	format := formatOf(image.Format)
	if !slices.Contains(offered, format) {
		return cl.Null, errors.Join(gpu.Unsupported("the device has no %s images in the format %s", image.Shape, image.Format), err)
	}
	q := queryOf(d.cl.GetDeviceInfo, d.id)
	for axis, name := range sizeLimits[description.Type] { // NVIDIA's driver does not check them here
		if limit := value[uintptr](q, name); q.err == nil && uintptr(image.Size[axis]) > limit {
			return cl.Null, gpu.Unsupported("a %s; the device's limit along axis %d is %d", image, axis, limit)
		}
	}
	flags, pages := uint64(cl.MEM_READ_WRITE), unsafe.Pointer(nil)
	if memory == gpu.Mapped {
		flags, pages = flags|cl.MEM_USE_HOST_PTR, newPages(owner, image.Bytes())
	}
	object, err := d.cl.CreateImage(d.context, flags, &format, description, pages)
	if err != nil {
		return cl.Null, blameMemory(err, image.Bytes())
	}
	owner.Add(func() error { return d.cl.ReleaseMemObject(object) })
	return object, nil
}

// eachBox makes a call for each box of a region of an image. skip is the bytes of the region before it.
func (r region) eachBox(call func(origin, size native.Arg, skip uint64) *native.Call) (calls []*native.Call) {
	for _, box := range r.buffer.image.Boxes(r.offset, r.size) {
		calls = append(calls, call(triple(box.Origin), triple(box.Size), box.Skip))
	}
	return calls
}

// triple is an origin or a size in an image, as a call takes it.
func triple(n [3]uint32) native.Arg {
	return native.Ptr(&[3]uintptr{uintptr(n[0]), uintptr(n[1]), uintptr(n[2])})
}

// newSampler makes a sampler that lives as long as owner.
func (d *device) newSampler(owner *gpu.Cleanup, sampler gpu.Sampler) (cl.Handle, error) {
	edge := [...]uint32{
		gpu.ClampToEdge: cl.ADDRESS_CLAMP_TO_EDGE, gpu.ClampToBorder: cl.ADDRESS_CLAMP,
		gpu.Repeat: cl.ADDRESS_REPEAT, gpu.MirroredRepeat: cl.ADDRESS_MIRRORED_REPEAT,
	}[sampler.Edge]
	normalized, filter := uint32(cl.TRUE), uint32(cl.FILTER_NEAREST)
	if sampler.Unnormalized {
		normalized = 0
	}
	if sampler.Linear {
		filter = cl.FILTER_LINEAR
	}
	object, err := d.cl.CreateSampler(d.context, normalized, edge, filter)
	if err == nil {
		owner.Add(func() error { return d.cl.ReleaseSampler(object) })
	}
	return object, err
}
