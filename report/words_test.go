package report

import "fmt"

func ExampleFormatNumber() {
	fmt.Println(FormatNumber(0.06729), FormatNumber(0.9998), FormatNumber(1), FormatNumber(9.997), FormatNumber(99.96), FormatNumber(-1234.5), FormatNumber(-123))
	fmt.Println(FormatTime(0.25), FormatTime(999.7), FormatTime(48300), FormatTime(2e12), FormatBatch(6251), FormatBatch(0.2))
	// Output:
	// 0.0673 0.999 1.00 10.0 100 -1,234 -123
	// 250 ps 1.00 µs 48.3 µs 2,000 s 6,260 1
}
