package view

import "fmt"

func Example_numbers() {
	fmt.Println(formatNumber(0.06729), formatNumber(0.9998), formatNumber(1), formatNumber(9.997), formatNumber(99.96), formatNumber(-1234.5), formatNumber(-123))
	fmt.Println(formatTime(0.25), formatTime(999.7), formatTime(48300), formatTime(2e12), formatBatch(6251), formatBatch(0.2))
	// Output:
	// 0.0673 0.999 1.00 10.0 100 -1,234 -123
	// 250 ps 1.00 µs 48.3 µs 2,000 s 6,260 1
}
