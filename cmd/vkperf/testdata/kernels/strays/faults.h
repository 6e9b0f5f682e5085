// The body of unit i, in what C, OpenCL C and GLSL share.
uint value = a[i];
if (i == 0) {
    if (fault == 1) o[i - 1] = value;
    if (fault == 2) value ^= a[i - 1];
}
if (i == n - 1) {
    if (fault == 3) o[i + 3] = value;
    if (fault == 4) o[i + 1000000] = value;
    if (fault == 5) o[n] = a[n];
    if (fault == 6) value = max(value, a[n]);
    if (fault == 7) value = min(value, a[n]);
    if (fault == 8) value += a[i + 500000];
    if (fault == 9) a[n] = value;
    if (fault == 10) value &= o[n];
}
o[i] = value;
if (fault == 11 && i == 7) a[i] = 0;
