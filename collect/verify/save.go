package verify

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"strconv"

	"vkperf/collect/route"
	"vkperf/collect/sample"
	"vkperf/gpu"
	"vkperf/kernels"
)

// SaveOutputs writes a batch's outputs into the Verifier's SaveDir, whether or not they are right.
func (v *Verifier) SaveOutputs(w *kernels.Workload, request kernels.Request, data *route.Data, marker byte) error {
	for i, declared := range data.Batch.Buffers {
		if declared.IsOutput() {
			if err := v.save(output{w, request, data.Batch, declared, data.Output(i), marker}); err != nil {
				return err
			}
		}
	}
	return nil
}

// save writes an output, its right answer if it has one, and for an image their
// pictures. The first to be saved under a name stays.
func (v *Verifier) save(o output) error {
	if v.SaveDir == "" {
		return nil
	}
	stem := filepath.Join(v.SaveDir, o.fileName())
	if _, err := os.Stat(stem + ".actual.bin"); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	got, err := wholeOutput(o.declared, o.buffer)
	if err != nil {
		return err
	}
	contents := map[string][]byte{"actual": unpadded(o.declared, 0, got)}
	if o.declared.Expect != nil {
		contents["expected"] = unpadded(o.declared, 0, wholeAnswer(o.declared, o.marker))
	}
	var errs []error
	for name, data := range contents {
		errs = append(errs, os.WriteFile(stem+"."+name+".bin", data, 0o666))
		if o.declared.Pixels != nil && !o.declared.Pixels.Format.Texel().Packed {
			errs = append(errs, writePNG(stem+"."+name+".png", pictureOf(o.declared, data)))
		}
	}
	if o.declared.Pixels != nil && o.declared.Expect != nil {
		errs = append(errs, writePNG(stem+".differences.png", differencesPicture(o.declared, contents["expected"], contents["actual"])))
	}
	return errors.Join(errs...)
}

// IsSaved reports whether a file's name is one that save gives.
func IsSaved(name string) bool {
	return regexp.MustCompile(`-(cpu|[a-z]+\d+)-.+\.((actual|expected)\.(bin|png)|differences\.png)$`).MatchString(name)
}

// fileName is such as blur-vulkan0-WG=64-1920x1080-result.
func (o output) fileName() string {
	device, params := "cpu", sample.Params{}
	if on := o.request.Device; on != nil {
		device = fmt.Sprint(on.API, on.Ordinal)
	}
	for _, p := range o.workload.Params {
		if value, set := o.request.Params[p.Name]; set {
			params[p.Name] = value
		}
	}
	name := o.workload.Name + "-" + device + "-"
	if len(params) > 0 {
		name += params.String() + "-"
	}
	return regexp.MustCompile(`[^\pL\pN=.+-]+`).ReplaceAllString(name+o.workload.SizeName(o.request.Size)+"-"+o.declared.Name, "_")
}

func writePNG(path string, picture image.Image) error {
	var encoded bytes.Buffer
	if err := (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&encoded, picture); err != nil {
		return err
	}
	return os.WriteFile(path, encoded.Bytes(), 0o666)
}

// canvas has an image's slices one below the other.
func canvas(pixels gpu.Image) *image.RGBA {
	return image.NewRGBA(image.Rect(0, 0, int(pixels.Size[0]), int(pixels.Size[1])*int(pixels.Size[2])))
}

// pictureOf shows floats from 0 to 1, and integers over their type's range. It leaves alpha out.
func pictureOf(declared kernels.Buffer, data []byte) image.Image {
	texel, size := declared.Pixels.Format.Texel(), declared.ElementBytes
	level := func(value []byte) uint8 {
		switch texel.Encoding {
		case gpu.Sfloat:
			x, _ := strconv.ParseFloat(declared.Show(value), 64) // Show writes a number
			if math.IsNaN(x) {
				return 0
			}
			return uint8(255*min(max(x, 0), 1) + 0.5)
		case gpu.Snorm, gpu.Sint:
			return value[size-1] ^ 0x80
		}
		return value[size-1]
	}
	picture := canvas(*declared.Pixels)
	for pixel := range len(data) / texel.Bytes {
		rgba := picture.Pix[4*pixel:][:4]
		for i, channel := range texel.Channels[:min(len(texel.Channels), 3)] {
			rgba[bytes.IndexRune([]byte("rgb"), channel)] = level(data[pixel*texel.Bytes+i*size:][:size])
		}
		if len(texel.Channels) == 1 {
			rgba[1], rgba[2] = rgba[0], rgba[0]
		}
		rgba[3] = 255
	}
	return picture
}

// The colours of a pixel that is identical, within the tolerance, and wrong.
var differenceColours = [...]color.RGBA{{A: 255}, {R: 40, G: 90, B: 200, A: 255}, {R: 255, G: 220, B: 0, A: 255}}

func differencesPicture(declared kernels.Buffer, want, got []byte) image.Image {
	picture, texelBytes, size := canvas(*declared.Pixels), declared.Pixels.Format.Texel().Bytes, declared.ElementBytes
	for pixel := range len(got) / texelBytes {
		worst := 0
		for at := pixel * texelBytes; at < (pixel+1)*texelBytes; at += size {
			switch a, b := want[at:at+size], got[at:at+size]; {
			case bytes.Equal(a, b):
			case declared.Near != nil && declared.Near(a, b):
				worst = max(worst, 1)
			default:
				worst = 2
			}
		}
		picture.SetRGBA(pixel%picture.Rect.Dx(), pixel/picture.Rect.Dx(), differenceColours[worst])
	}
	return picture
}
