namespace {

double half(double number) { return number / 2; }

}  // namespace

int main() { return half(1) == 0.5 ? 0 : 1; }
