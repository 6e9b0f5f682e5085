package templates

import (
	"crypto/sha256"
	"fmt"
	"os"
	"testing"
)

func TestEChartsIsUnmodified(t *testing.T) {
	want, err := os.ReadFile("echarts/SHA256SUMS")
	if err != nil {
		t.Fatal(err)
	}
	if got := fmt.Sprintf("%x  echarts.common.min.js\n", sha256.Sum256([]byte(echartsJS))); got != string(want) {
		t.Errorf("the embedded ECharts has the checksum\n%swant\n%s", got, want)
	}
}
