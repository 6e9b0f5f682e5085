package foreign

import (
	"encoding/json"
	"errors"
	"io"
	"strings"
)

var (
	documentStart = lazyRegexp(`(?m)^[ \t]*\{\s*"`)
	// bareNonNumber matches strings too, so that one inside a string is passed over.
	bareNonNumber = lazyRegexp(`"(?:[^"\\]|\\.)*"|-?(?:NaN|nan|Infinity|inf)`)
)

// decodeJSON decodes each object that begins a line, so a program's other output may stand around them.
// Google Benchmark writes NaN and Infinity bare, which JSON does not allow; they are read as null.
func decodeJSON[Document any](f *File, text string) ([]Document, error) {
	documents, offset, err := decodeObjects[Document](text)
	if _, ok := errors.AsType[*json.SyntaxError](err); ok {
		text = bareNonNumber().ReplaceAllStringFunc(text, func(match string) string {
			if match[0] == '"' {
				return match
			}
			return "null"
		})
		documents, offset, err = decodeObjects[Document](text)
	}
	line := 1 + strings.Count(text[:min(offset, len(text))], "\n")
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return nil, f.errorAt(line, "the JSON that starts here is cut off; did the benchmark finish?")
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return nil, f.errorAt(line, "this is not %s as vkperf knows it: %s holds an unexpected %s", f.Format, mismatch.Field, mismatch.Value)
	}
	if err != nil {
		return nil, f.errorAt(line, "the JSON is damaged: %w", err)
	}
	return documents, nil
}

// decodeObjects gives the offset of its error.
func decodeObjects[Document any](text string) (documents []Document, offset int, err error) {
	for {
		found := documentStart().FindStringIndex(text[offset:])
		if found == nil {
			return documents, 0, nil
		}
		offset += found[0]
		var document Document
		decoder := json.NewDecoder(strings.NewReader(text[offset:]))
		err := decoder.Decode(&document)
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			offset += int(syntax.Offset)
		}
		if err != nil {
			return nil, offset, err
		}
		documents, offset = append(documents, document), offset+int(decoder.InputOffset())
	}
}

// hasKey reports whether text holds a JSON object with one of the keys.
func hasKey(text string, keys ...string) bool {
	for _, key := range keys {
		if _, after, found := strings.Cut(text, `"`+key+`"`); found && strings.HasPrefix(strings.TrimSpace(after), ":") {
			return documentStart().MatchString(text)
		}
	}
	return false
}
