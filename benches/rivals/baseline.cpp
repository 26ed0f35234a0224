// What a user would write instead: one hand-made loop for each game, compiled with g++ -O2.
// Each prints what the benchmark's `whowins ... -q` command of the same name prints.
#include <bits/stdc++.h>
using namespace std;

static long long tally[1 << 16];
static void print_tally() {
    for (int value = 0; value < 1 << 16; value++)
        if (tally[value]) printf("%d %lld\n", value, tally[value]);
}

// seen[v] == ~n when heap n has an option of value v, so nothing is cleared between heaps.
static int seen[1 << 16];
static int mex(int n) {
    int value = 0;
    while (seen[value] == ~n) value++;
    tally[value]++;
    return value;
}

static void piece(int k, int size) {
    vector<unsigned char> g(size_t(size) * size);
    for (size_t i = 0; i < size_t(size); i++)
        for (size_t j = 0; j < size_t(size); j++) {
            bool near[5] = {};
            if (i) near[g[(i - 1) * size + j]] = true;
            if (j) near[g[i * size + j - 1]] = true;
            if (i >= size_t(k) && j >= size_t(k)) near[g[(i - k) * size + j - k]] = true;
            int value = 0;
            while (near[value]) value++;
            tally[g[i * size + j] = value]++;
        }
    print_tally();
}

static void subtraction(const vector<int>& steps, int last) {
    vector<unsigned short> g(last + 1);
    for (int n = 0; n <= last; n++) {
        for (int step : steps) {
            if (step > n) break;
            seen[g[n - step]] = ~n;
        }
        g[n] = mex(n);
    }
    print_tally();
}

static void coprime(int last) {
    vector<unsigned short> g(last + 1);
    for (int n = 0; n <= last; n++) {
        for (int t = 1; t <= n; t++)
            if (gcd(t, n) == 1) seen[g[n - t]] = ~n;
        g[n] = mex(n);
    }
    print_tally();
}

static void treblecross(int last) {
    vector<unsigned short> g(last + 1);
    for (int n = 0; n <= last; n++) {
        for (int left = 0; 2 * left <= n - 3; left++) seen[g[left] ^ g[n - 3 - left]] = ~n;
        g[n] = mex(n);
    }
    print_tally();
}

// The expert's version: a bit set for each row, column and diagonal. The plain loop is 35x slower.
static void wythoff() {
    const int size = 2000;
    static bitset<3 * size> row[size], column[size], diagonal[2 * size];
    for (int a = 0; a < size; a++)
        for (int b = 0; b < size; b++) {
            int value = (~(row[a] | column[b] | diagonal[a - b + size]))._Find_first();
            row[a][value] = column[b][value] = diagonal[a - b + size][value] = true;
            tally[value]++;
        }
    print_tally();
}

// The expert's version: a sieve over sorted triples, with one mark for each line that holds a loss.
static void wythoff3() {
    const int top = 1000;
    static bool one[top + 1][top + 1], two[top + 1][top + 1], three[top + 1][top + 1];
    long long total = 0;
    for (int a = 0; a <= top; a++)
        for (int b = a; b <= top; b++)
            for (int c = b; c <= top; c++) {
                if (one[a][b] || one[a][c] || one[b][c] || two[b - a][c] || two[c - b][a] ||
                    two[c - a][b] || three[b - a][c - a])
                    continue;
                one[a][b] = one[a][c] = one[b][c] = two[b - a][c] = two[c - b][a] = two[c - a][b] = true;
                three[b - a][c - a] = true;
                total += a + b + c;
            }
    printf("%lld\n", total);
}

static int chomp(const vector<int>& rows, map<vector<int>, int>& memo) {
    if (auto known = memo.find(rows); known != memo.end()) return known->second;
    bitset<256> reached;
    for (size_t r = 0; r < rows.size(); r++)
        for (int c = r == 0; c < rows[r]; c++) {
            vector<int> rest = rows;
            for (size_t i = r; i < rows.size(); i++) rest[i] = min(rest[i], c);
            reached[chomp(rest, memo)] = true;
        }
    return memo[rows] = (~reached)._Find_first();
}

// Plain value iteration, which gives no guarantee on its digits.
static void pig() {
    const int goal = 100;
    static double p[goal][goal][goal + 6];
    for (int i = 0; i < goal; i++)
        for (int j = 0; j < goal; j++) fill(p[i][j] + goal - i, p[i][j] + goal + 6, 1.0);
    for (double change = 1; change > 1e-14;) {
        change = 0;
        for (int i = 0; i < goal; i++)
            for (int j = 0; j < goal; j++)
                for (int pot = goal - i - 1; pot >= 0; pot--) {
                    double* own = p[i][j];
                    double best = accumulate(own + pot + 2, own + pot + 7, 1 - p[j][i][0]) / 6;
                    if (pot) best = max(best, 1 - p[j][i + pot][0]);
                    change = max(change, fabs(best - own[pot]));
                    own[pot] = best;
                }
    }
    printf("%.9f\n", p[0][0][0]);
}

static int chase() {
    int n, x, y;
    if (scanf("%d %d %d", &n, &x, &y) != 3) return -2;
    vector<vector<int>> red(n + 1), blue(n + 1);
    for (auto* tree : {&red, &blue})
        for (int i = 1, a, b; i < n && scanf("%d %d", &a, &b) == 2; i++)
            (*tree)[a].push_back(b), (*tree)[b].push_back(a);
    vector<int> up(n + 1), depth(n + 1), steps(n + 1, -1), queue{y};
    for (size_t i = 0; i < queue.size(); i++)
        for (int u = queue[i]; int v : blue[u])
            if (v != up[u]) up[v] = u, depth[v] = depth[u] + 1, queue.push_back(v);
    int deepest = 0;
    queue = {x}, steps[x] = 0;
    for (size_t i = 0; i < queue.size(); i++) {
        int u = queue[i];
        deepest = max(deepest, depth[u]);
        for (int v : red[u]) {
            if (up[u] != v && up[v] != u && up[u] != up[v] && up[up[u]] != v && up[up[v]] != u) return -1;
            if (steps[v] < 0 && steps[u] + 1 < depth[v]) steps[v] = steps[u] + 1, queue.push_back(v);
        }
    }
    return 2 * deepest;
}

// The first player's lead when both take from either end of a row of numbers.
static long long removal() {
    size_t n;
    if (scanf("%zu", &n) != 1) return 0;
    vector<long long> row(n);
    for (long long& x : row)
        if (scanf("%lld", &x) != 1) return 0;
    vector<vector<long long>> lead(n + 1, vector<long long>(n + 1));
    for (int from = n - 1; from >= 0; from--)
        for (size_t to = from + 1; to <= n; to++)
            lead[from][to] = max(row[from] - lead[from + 1][to], row[to - 1] - lead[from][to - 1]);
    return lead[0][n];
}

// Retrograde analysis of a token on a graph, from a list of edges.
static const char* token() {
    int size, edges, start;
    if (scanf("%d %d %d", &size, &edges, &start) != 3) return "";
    vector<vector<int>> before(size);
    vector<int> open(size), outcome(size), queue;
    for (int u, v; scanf("%d %d", &u, &v) == 2;) before[v].push_back(u), open[u]++;
    for (int v = 0; v < size; v++)
        if (!open[v]) outcome[v] = 1, queue.push_back(v);
    for (size_t i = 0; i < queue.size(); i++)
        for (int v = queue[i]; int u : before[v])
            if (!outcome[u] && (outcome[v] == 1 || !--open[u])) outcome[u] = 3 - outcome[v], queue.push_back(u);
    return array{"draw", "lose", "win"}[outcome[start]];
}

int main(int argc, char** argv) {
    string name = argc > 1 ? argv[1] : "";
    vector<int> squares;
    for (int root = 1; root <= 1024; root++) squares.push_back(root * root);
    map<vector<int>, int> memo;
    if (name == "piece") piece(2, 8000);
    else if (name == "subtraction") subtraction({2, 5, 7}, 100'000'000);
    else if (name == "squares") subtraction(squares, 1 << 20);
    else if (name == "coprime") coprime(8000);
    else if (name == "treblecross") treblecross(1 << 17);
    else if (name == "wythoff") wythoff();
    else if (name == "wythoff3") wythoff3();
    else if (name == "chomp") printf("%d\n", chomp(vector<int>(10, 10), memo));
    else if (name == "pig") pig();
    else if (name == "chase") printf("%d\n", chase());
    else if (name == "removal") printf("%lld\n", removal());
    else if (name == "token") puts(token());
    else return 2;
}
