// Exceptions, templates, virtual tables and a constructor that runs at start-up.
struct Guard { Guard(int); ~Guard(); };
void work(int);

#ifdef MORE
int extra(int n) { try { Guard guard(n); work(n); } catch (long) { return 9; } return n; }
#endif

struct Shape { virtual int area() const { return 3; } virtual ~Shape() {} };
template <class T> __attribute__((noinline)) T twice(T x) { work(1); return x + x; }
namespace { __attribute__((noinline)) int hidden(int x) { static int n; return n += x; } }
Guard early(7);

Shape *make() { return new Shape; }
int guarded(int n) { try { Guard guard(n); work(twice(n)); } catch (int caught) { return hidden(caught); } return 0; }
int again(int n) { Guard guard(n); if (n > 4) throw 5; return twice(1.5 * n); }
