// A little of everything that a compiler lays out. With MORE, another function comes first and renumbers every label.
int puts(const char *);
_Noreturn void die(const char *);

#ifdef MORE
double extra(int n) {
  static int calls;
  switch (n) { case 1: puts("one"); break; case 2: die("two"); case 3: return 7.25; case 4: calls++; case 5: puts("five"); }
  return calls * 1.75;
}
#endif

int table[4] = {1, 2, 3, 4};
const char *const names[] = {"ab; cd", "# ef", "/* gh"};
static int total;
__attribute__((weak)) int hook(int x) { return x + 1; }

int pick(int n, int x) {
  static int count;
  switch (n) {
    case 0: return puts("zero @ // x");
    case 1: return x * 3;
    case 2: count += x; return count;
    case 3: return table[x & 3];
    case 4: total -= x; return total;
    case 5: return puts(names[x]);
    default: return hook(x);
  }
}

double scale(const double *p, int n) {
  double sum = 0.5;
  for (int i = 0; i < n; i++) sum += p[i] * 2.5;
  return sum;
}

void check(int ok) {
  if (!ok) die("failed");
}

#ifdef MORE
int last(int x) { return x ^ 77; }
#endif
