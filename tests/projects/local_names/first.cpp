namespace {

int half(int number) { return number / 2; }

}  // namespace

int half_of_one() { return half(1); }
