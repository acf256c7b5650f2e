"""Right answers to the regression assignment, in the many ways that students write them.

A model wrote them from the student's notebook alone. Two were then amended, as they were not right:
an `ols` that missed six figures, and a route that cited `def_m` for what needs `pull_out`.
"""

STYLES = {
    "explicit_inverse": {
        "cef": """
def cef(P, ys):
    return (P @ ys) / P.sum(axis=1)
""",
        "risk": """
def risk(P, ys, f):
    return np.sum(P * (ys[None, :] - f[:, None]) ** 2)
""",
        "risk_parts": """
def risk_parts(P, ys, f):
    m = (P @ ys) / P.sum(axis=1)
    return np.sum(P * (ys - m[:, None]) ** 2), np.sum(P.sum(axis=1) * (m - f) ** 2)
""",
        "line_excess_risk": "line_excess_risk = 0.148",
        "auxiliary": """
def auxiliary(X1, X2):
    return np.linalg.inv(X1.T @ X1) @ X1.T @ X2
""",
        "omitted_bias": """
def omitted_bias(X1, X2, beta2):
    return np.linalg.inv(X1.T @ X1) @ X1.T @ X2 @ beta2
""",
        "wage_bias": "wage_bias = 0.0621",
        "rss_gradient": """
def rss_gradient(X, y, b):
    return -2 * X.T @ y + 2 * X.T @ X @ b
""",
        "ols": """
def ols(X, y):
    return np.linalg.inv(X.T @ X) @ X.T @ y
""",
        "hat_matrix": """
def hat_matrix(X):
    return X @ np.linalg.inv(X.T @ X) @ X.T
""",
        "residualise": """
def residualise(X1, v):
    M = np.eye(len(v)) - X1 @ np.linalg.inv(X1.T @ X1) @ X1.T
    return M @ v
""",
        "fwl": """
def fwl(X1, x2, y):
    M = np.eye(len(y)) - X1 @ np.linalg.inv(X1.T @ X1) @ X1.T
    return M @ x2, M @ y, (x2 @ M @ y) / (x2 @ M @ x2)
""",
        "fwl_se": """
def fwl_se(x_tilde, y_tilde, k1):
    b = (x_tilde @ y_tilde) / (x_tilde @ x_tilde)
    r = y_tilde - b * x_tilde
    return np.sqrt(r @ r / (len(r) - k1 - 1) / (x_tilde @ x_tilde))
""",
    },
    "solve_and_reuse": {
        "cef": """
def cef(P, ys):
    conditional = P / P.sum(axis=1, keepdims=True)
    return conditional.dot(ys)
""",
        "risk": """
def risk(P, ys, f):
    return float((P * np.subtract.outer(f, ys) ** 2).sum())
""",
        "risk_parts": """
def risk_parts(P, ys, f):
    noise = risk(P, ys, cef(P, ys))
    return noise, risk(P, ys, f) - noise
""",
        "line_excess_risk": """
P = np.array([[0.05, 0.2, 0.05], [0.1, 0.1, 0.05], [0.1, 0.1, 0.25]])
xs, ys = np.array([0, 1, 2]), np.array([0, 2, 5])
EX, EY = P.sum(1) @ xs, P.sum(0) @ ys
beta = (xs @ P @ ys - EX * EY) / (P.sum(1) @ xs**2 - EX**2)
line_excess_risk = risk_parts(P, ys, EY + beta * (xs - EX))[1]
""",
        "auxiliary": """
def auxiliary(X1, X2):
    return np.linalg.solve(X1.T @ X1, X1.T @ X2)
""",
        "omitted_bias": """
def omitted_bias(X1, X2, beta2):
    return auxiliary(X1, X2) @ beta2
""",
        "wage_bias": "wage_bias = 0.29 * 1.8 / 8.4",
        "rss_gradient": """
def rss_gradient(X, y, b):
    return 2 * X.T @ (X @ b - y)
""",
        "ols": """
def ols(X, y):
    return auxiliary(X, y[:, None])[:, 0]
""",
        "hat_matrix": """
def hat_matrix(X):
    return X @ auxiliary(X, np.eye(len(X)))
""",
        "residualise": """
def residualise(X1, v):
    return v - hat_matrix(X1) @ v
""",
        "fwl": """
def fwl(X1, x2, y):
    xt, yt = residualise(X1, x2), residualise(X1, y)
    return xt, yt, ols(xt.reshape(-1, 1), yt)[0]
""",
        "fwl_se": """
def fwl_se(x_tilde, y_tilde, k1):
    r = residualise(x_tilde[:, None], y_tilde)
    return np.linalg.norm(r) / np.linalg.norm(x_tilde) / np.sqrt(r.size - (k1 + 1))
""",
    },
    "pinv_lambdas": {
        "cef": """
cef = lambda P, ys: np.linalg.pinv(np.diag(P.sum(1))) @ P @ ys
""",
        "risk": """
risk = lambda P, ys, f: P.sum(0) @ ys**2 - 2 * f @ P @ ys + P.sum(1) @ f**2
""",
        "risk_parts": """
risk_parts = lambda P, ys, f: [risk(P, ys, cef(P, ys)), P.sum(1) @ (cef(P, ys) - f) ** 2]
""",
        "line_excess_risk": "line_excess_risk = 1.485e-1",
        "auxiliary": "auxiliary = lambda A, B: np.linalg.pinv(A) @ B",
        "omitted_bias": "omitted_bias = lambda A, B, b: np.linalg.pinv(A) @ (B @ b)",
        "wage_bias": "wage_bias = 6.21e-2",
        "rss_gradient": "rss_gradient = lambda X, y, b: -2 * (y - X @ b) @ X",
        "ols": "ols = lambda X, y: np.linalg.pinv(X.T @ X) @ X.T @ y",
        "hat_matrix": "hat_matrix = lambda X: X @ np.linalg.pinv(X)",
        "residualise": "residualise = lambda X, v: v - X @ np.linalg.pinv(X) @ v",
        "fwl": """
fwl = lambda X, x, y: (residualise(X, x), residualise(X, y), ols(np.c_[X, x], y)[-1])
""",
        "fwl_se": """
fwl_se = lambda x, y, k: (((y @ y) / (x @ x) - (x @ y / (x @ x)) ** 2) / (len(x) - k - 1)) ** 0.5
""",
    },
    "lstsq_with_prints": {
        "cef": """
def cef(P, ys):
    assert np.isclose(P.sum(), 1)
    return np.array([np.average(ys, weights=row) for row in P])
""",
        "risk": """
def risk(P, ys, f):
    Y, F = np.meshgrid(ys, f)
    print("shapes", Y.shape, P.shape)
    return np.average((Y - F) ** 2, weights=P)
""",
        "risk_parts": """
def risk_parts(P, ys, f):
    m = cef(P, ys)
    parts = np.array([risk(P, ys, m), np.average((m - f) ** 2, weights=P.sum(1))])
    assert np.isclose(parts.sum(), risk(P, ys, f))
    return parts
""",
        "line_excess_risk": """
P = np.array([[0.05, 0.2, 0.05], [0.1, 0.1, 0.05], [0.1, 0.1, 0.25]])
w = np.sqrt(P.sum(1))
fit = np.linalg.lstsq(np.c_[w, w * [0, 1, 2]], w * cef(P, [0, 2, 5]), rcond=None)
line_excess_risk = fit[1]
print(line_excess_risk)
""",
        "auxiliary": """
def auxiliary(X1, X2):
    columns = [np.linalg.lstsq(X1, column, rcond=None)[0] for column in X2.T]
    return np.column_stack(columns)
""",
        "omitted_bias": """
def omitted_bias(X1, X2, beta2):
    return np.linalg.lstsq(X1, X2 @ beta2, rcond=None)[0]
""",
        "wage_bias": "wage_bias = round(0.29 * 1.8 / 8.4, 4)",
        "rss_gradient": """
def rss_gradient(X, y, b):
    return (-2 * X * (y - X @ b)[:, None]).sum(axis=0)
""",
        "ols": """
def ols(X, y):
    beta, *_ = np.linalg.lstsq(X, y, rcond=None)
    print(beta)
    return beta
""",
        "hat_matrix": """
def hat_matrix(X):
    H = X @ np.linalg.lstsq(X, np.eye(len(X)), rcond=None)[0]
    assert np.allclose(H @ H, H) and np.allclose(H, H.T)
    return H
""",
        "residualise": """
def residualise(X1, v):
    return v - X1 @ np.linalg.lstsq(X1, v, rcond=None)[0]
""",
        "fwl": """
def fwl(X1, x2, y):
    xt, yt = residualise(X1, x2), residualise(X1, y)
    return xt, yt, np.linalg.lstsq(xt[:, None], yt, rcond=None)[0]
""",
        "fwl_se": """
def fwl_se(x_tilde, y_tilde, k1):
    rss = np.linalg.lstsq(x_tilde[:, None], y_tilde, rcond=None)[1]
    return np.sqrt(rss / (len(y_tilde) - k1 - 1) / np.sum(x_tilde**2))
""",
    },
    "qr_in_place": {
        "cef": """
def cef(P, ys):
    P = P.copy()
    P /= P.sum(axis=1)[:, None]
    return P @ ys
""",
        "risk": """
def risk(P, ys, f):
    return np.trace(P.T @ (ys - f.reshape(-1, 1)) ** 2)
""",
        "risk_parts": """
def risk_parts(P, ys, f):
    m = cef(P, ys)
    px = P.sum(1)
    return P.sum(0) @ ys**2 - px @ m**2, px @ (m - f) ** 2
""",
        "line_excess_risk": """
line_excess_risk = 0.388056 - 0.4175**2 / 0.7275  # Var(m) less the line's variance
""",
        "auxiliary": """
from scipy.linalg import solve_triangular

def auxiliary(X1, X2):
    Q, R = np.linalg.qr(X1)
    return solve_triangular(R, Q.T @ X2)
""",
        "omitted_bias": """
def omitted_bias(X1, X2, beta2):
    return (auxiliary(X1, X2) * beta2).sum(axis=1)
""",
        "wage_bias": "wage_bias = (0.07 * 8.4 + 0.29 * 1.8) / 8.4 - 0.07",
        "rss_gradient": """
def rss_gradient(X, y, b):
    Q, R = np.linalg.qr(X)
    return 2 * R.T @ (R @ b - Q.T @ y)
""",
        "ols": """
def ols(X, y):
    Q, R = np.linalg.qr(X)
    return solve_triangular(R, Q.T @ y)
""",
        "hat_matrix": """
def hat_matrix(X):
    Q = np.linalg.qr(X)[0]
    return Q @ Q.T
""",
        "residualise": """
def residualise(X1, v):
    v = v.copy()
    for q in np.linalg.qr(X1)[0].T:
        v -= q * (q @ v)
    return v
""",
        "fwl": """
def fwl(X1, x2, y):
    R = np.linalg.qr(np.column_stack([X1, x2, y]), mode="r")
    k = X1.shape[1]
    return residualise(X1, x2), residualise(X1, y), R[k, k + 1] / R[k, k]
""",
        "fwl_se": """
def fwl_se(x_tilde, y_tilde, k1):
    R = np.linalg.qr(np.column_stack([x_tilde, y_tilde]), mode="r")
    return abs(R[1, 1] / R[0, 0]) / np.sqrt(len(x_tilde) - k1 - 1)
""",
    },
    "svd_einsum": {
        "cef": """
def cef(P, ys):
    return np.einsum("ij,j->i", P, ys) / np.einsum("ij->i", P)
""",
        "risk": """
def risk(P, ys, f):
    e = ys - f[:, np.newaxis]
    return np.einsum("ij,ij,ij->", P, e, e)
""",
        "risk_parts": """
def risk_parts(P, ys, f):
    m = cef(P, ys)
    return risk(P, ys, m), np.einsum("ij,i->", P, (m - f) ** 2)
""",
        "line_excess_risk": "line_excess_risk = np.float32(0.14846)",
        "auxiliary": """
def auxiliary(X1, X2):
    U, s, Vt = np.linalg.svd(X1, full_matrices=False)
    return np.einsum("ji,j,nj,nk->ik", Vt, 1 / s, U, X2)
""",
        "omitted_bias": """
def omitted_bias(X1, X2, beta2):
    return np.einsum("ij,j", auxiliary(X1, X2), beta2)
""",
        "wage_bias": "wage_bias = 0.06214",
        "rss_gradient": """
def rss_gradient(X, y, b):
    return -2 * np.einsum("ij,i->j", X, y - np.einsum("ij,j->i", X, b))
""",
        "ols": """
def ols(X, y):
    U, s, Vt = np.linalg.svd(X, full_matrices=False)
    return Vt.T @ (U.T @ y / s)
""",
        "hat_matrix": """
def hat_matrix(X):
    U = np.linalg.svd(X, full_matrices=False)[0]
    return np.einsum("ik,jk->ij", U, U)
""",
        "residualise": """
def residualise(X1, v):
    N = np.linalg.svd(X1)[0][:, X1.shape[1]:]
    return N @ (N.T @ v)
""",
        "fwl": """
def fwl(X1, x2, y):
    a, b = residualise(X1, x2), residualise(X1, y)
    return a, b, np.einsum("i,i", a, b) / np.einsum("i,i", a, a)
""",
        "fwl_se": """
def fwl_se(x_tilde, y_tilde, k1):
    s = np.linalg.svd(np.c_[x_tilde, y_tilde], compute_uv=False)
    return s.prod() / np.einsum("i,i", x_tilde, x_tilde) / np.sqrt(len(x_tilde) - k1 - 1)
""",
    },
    "python_loops": {
        "cef": """
def cef(P, ys):
    out = []
    for row in P:
        out.append(sum(p * y for p, y in zip(row, ys)) / sum(row))
    return out
""",
        "risk": """
def risk(P, ys, f):
    total = 0
    for i in range(len(f)):
        for j in range(len(ys)):
            total += P[i][j] * (ys[j] - f[i]) ** 2
    return total
""",
        "risk_parts": """
def risk_parts(P, ys, f):
    m = cef(P, ys)
    return risk(P, ys, m), sum(sum(P[i]) * (m[i] - f[i]) ** 2 for i in range(len(f)))
""",
        "line_excess_risk": """
slope = 0.4175 / 0.7275
table = [[0.05, 0.2, 0.05], [0.1, 0.1, 0.05], [0.1, 0.1, 0.25]]
_, line_excess_risk = risk_parts(table, [0, 2, 5], [2.55 + slope * (x - 1.15) for x in range(3)])
""",
        "auxiliary": """
def dot(a, b):
    return sum(x * y for x, y in zip(a, b))

def regress(X, y):
    cols = list(zip(*X))
    A = [[dot(a, b) for b in cols] + [dot(a, y)] for a in cols]
    for i in range(len(A)):
        A[i] = [a / A[i][i] for a in A[i]]
        for j in range(len(A)):
            if j != i:
                A[j] = [a - A[j][i] * b for a, b in zip(A[j], A[i])]
    return [row[-1] for row in A]

def auxiliary(X1, X2):
    return [list(row) for row in zip(*[regress(X1, col) for col in zip(*X2)])]
""",
        "omitted_bias": """
def omitted_bias(X1, X2, beta2):
    return [dot(row, beta2) for row in auxiliary(X1, X2)]
""",
        "wage_bias": "wage_bias = .062142857",
        "rss_gradient": """
def rss_gradient(X, y, b):
    g = [0] * len(b)
    for row, target in zip(X, y):
        for j in range(len(b)):
            g[j] -= 2 * row[j] * (target - dot(row, b))
    return g
""",
        "ols": """
def ols(X, y):
    return regress(X, y)
""",
        "hat_matrix": """
def hat_matrix(X):
    n = len(X)
    fits = [regress(X, [int(i == j) for i in range(n)]) for j in range(n)]
    return [[dot(row, fit) for fit in fits] for row in X]
""",
        "residualise": """
def residualise(X1, v):
    b = regress(X1, v)
    return [value - dot(row, b) for row, value in zip(X1, v)]
""",
        "fwl": """
def fwl(X1, x2, y):
    a, b = residualise(X1, x2), residualise(X1, y)
    return [a, b, dot(a, b) / dot(a, a)]
""",
        "fwl_se": """
import math

def fwl_se(x_tilde, y_tilde, k1):
    b = dot(x_tilde, y_tilde) / dot(x_tilde, x_tilde)
    rss = sum((y - b * x) ** 2 for x, y in zip(x_tilde, y_tilde))
    return math.sqrt(rss / (len(x_tilde) - k1 - 1) / dot(x_tilde, x_tilde))
""",
    },
    "pandas_tables": {
        "cef": """
def cef(P, ys):
    table = pd.DataFrame(P)
    return table.div(table.sum(axis=1), axis=0).dot(pd.Series(ys))
""",
        "risk": """
def risk(P, ys, f):
    cells = pd.DataFrame(P).stack().rename_axis(["i", "j"]).reset_index(name="p")
    error = cells.j.map(pd.Series(ys)) - cells.i.map(pd.Series(f))
    return (cells.p * error**2).sum()
""",
        "risk_parts": """
def risk_parts(P, ys, f):
    noise = risk(P, ys, cef(P, ys))
    return pd.Series({"noise": noise, "excess": risk(P, ys, f) - noise})
""",
        "line_excess_risk": "line_excess_risk = 0.1485",
        "auxiliary": """
def auxiliary(X1, X2):
    A, B = pd.DataFrame(X1), pd.DataFrame(X2)
    return pd.DataFrame(np.linalg.inv(A.T @ A)) @ A.T @ B
""",
        "omitted_bias": """
def omitted_bias(X1, X2, beta2):
    return auxiliary(X1, X2).dot(beta2)
""",
        "wage_bias": """
cov = pd.DataFrame([[8.4, 1.8], [1.8, 2.2]], index=["S", "A"], columns=["S", "A"])
wage_bias = 0.29 * cov.loc["S", "A"] / cov.loc["S", "S"]
""",
        "rss_gradient": """
def rss_gradient(X, y, b):
    X = pd.DataFrame(X)
    return -2 * X.mul(y - X.dot(b), axis=0).sum()
""",
        "ols": """
def ols(X, y):
    names = [f"x{j}" for j in range(X.shape[1])]
    return pd.Series(np.linalg.solve(X.T @ X, X.T @ y), index=names)
""",
        "hat_matrix": """
def hat_matrix(X):
    return pd.DataFrame(X @ np.linalg.solve(X.T @ X, X.T))
""",
        "residualise": """
def residualise(X1, v):
    return pd.Series(v) - hat_matrix(X1).dot(v)
""",
        "fwl": """
def fwl(X1, x2, y):
    d = pd.DataFrame({"x": residualise(X1, x2), "y": residualise(X1, y)})
    return d.x, d.y, d.x.cov(d.y) / d.x.var()
""",
        "fwl_se": """
def fwl_se(x_tilde, y_tilde, k1):
    d = pd.DataFrame({"x": x_tilde, "y": y_tilde})
    r = d.y - d.x * d.x.cov(d.y) / d.x.var()
    return (r.var(ddof=k1 + 1) / d.x.pow(2).sum()) ** 0.5
""",
    },
    "np_matrix": {
        "cef": """
def cef(P, ys):
    P = np.matrix(P)
    return P * np.matrix(ys).T / P.sum(1)
""",
        "risk": """
def risk(P, ys, f):
    f = np.matrix(f).reshape(-1, 1)
    return np.multiply(P, np.square(np.matrix(ys) - f)).sum()
""",
        "risk_parts": """
def risk_parts(P, ys, f):
    m = cef(P, ys)
    return risk(P, ys, m), np.matrix(P).sum(1).T * np.square(m - np.matrix(f).T)
""",
        "line_excess_risk": "line_excess_risk = 0.14846",
        "auxiliary": """
def auxiliary(X1, X2):
    X1, X2 = np.matrix(X1), np.matrix(X2)
    return (X1.T * X1).I * X1.T * X2
""",
        "omitted_bias": """
def omitted_bias(X1, X2, beta2):
    return auxiliary(X1, X2) @ beta2
""",
        "wage_bias": "wage_bias = np.matrix(8.4).I * 1.8 * 0.29",
        "rss_gradient": """
def rss_gradient(X, y, b):
    X, y, b = np.matrix(X), np.matrix(y).T, np.matrix(b).T
    return -2 * X.T * (y - X * b)
""",
        "ols": """
def ols(X, y):
    X = np.matrix(X)
    return (X.T * X).I * X.T * np.matrix(y).T
""",
        "hat_matrix": """
def hat_matrix(X):
    X = np.matrix(X)
    return X * (X.T * X) ** -1 * X.T
""",
        "residualise": """
def residualise(X1, v):
    return (np.eye(len(v)) - hat_matrix(X1)) * np.matrix(v).T
""",
        "fwl": """
def fwl(X1, x2, y):
    x, y = residualise(X1, x2), residualise(X1, y)
    return x, y, (x.T * x).I * x.T * y
""",
        "fwl_se": """
def fwl_se(x_tilde, y_tilde, k1):
    x, y = np.matrix(x_tilde).T, np.matrix(y_tilde).T
    r = y - x * (x.T * x).I * x.T * y
    return np.sqrt(r.T * r / (len(r) - k1 - 1) * (x.T * x).I)
""",
    },
    "column_vectors": {
        "cef": """
def col(v):
    return np.asarray(v, dtype=float).reshape(-1, 1)

def cef(P, ys):
    return P @ col(ys) / (P @ np.ones((len(ys), 1)))
""",
        "risk": """
def risk(P, ys, f):
    return np.sum(P * (col(ys).T - col(f)) ** 2, keepdims=True)
""",
        "risk_parts": """
def risk_parts(P, ys, f):
    m = cef(P, ys)
    return risk(P, ys, m), col(P.sum(1)).T @ (m - col(f)) ** 2
""",
        "line_excess_risk": """
P = np.array([[0.05, 0.2, 0.05], [0.1, 0.1, 0.05], [0.1, 0.1, 0.25]])
line_excess_risk = risk_parts(P, [0, 2, 5], 1.89003 + 0.57388 * np.arange(3))[1]
""",
        "auxiliary": """
def auxiliary(X1, X2):
    return np.hstack([np.linalg.solve(X1.T @ X1, X1.T @ col(x)) for x in X2.T])
""",
        "omitted_bias": """
def omitted_bias(X1, X2, beta2):
    return auxiliary(X1, X2) @ col(beta2)
""",
        "wage_bias": """
delta = 1.8 / 8.4
wage_bias = delta * 0.29
""",
        "rss_gradient": """
def rss_gradient(X, y, b):
    return -2 * X.T @ (col(y) - X @ col(b))
""",
        "ols": """
def ols(X, y):
    return np.linalg.solve(X.T @ X, X.T @ col(y))
""",
        "hat_matrix": """
def hat_matrix(X):
    return np.hstack([X @ ols(X, e) for e in np.eye(len(X))])
""",
        "residualise": """
def residualise(X1, v):
    return col(v) - X1 @ ols(X1, v)
""",
        "fwl": """
def fwl(X1, x2, y):
    x, y = residualise(X1, x2), residualise(X1, y)
    return x, y, ols(x, y)
""",
        "fwl_se": """
def fwl_se(x_tilde, y_tilde, k1):
    r = residualise(col(x_tilde), y_tilde)
    return np.sqrt(r.T @ r / (len(r) - k1 - 1) / (col(x_tilde).T @ col(x_tilde)))
""",
    },
    "statsmodels_fits": {
        "cef": """
import statsmodels.api as sm
from statsmodels.stats.weightstats import DescrStatsW

def cef(P, ys):
    return np.array([DescrStatsW(ys, weights=row).mean for row in P])
""",
        "risk": """
def risk(P, ys, f):
    return DescrStatsW(((ys - f[:, None]) ** 2).ravel(), weights=P.ravel()).mean
""",
        "risk_parts": """
def risk_parts(P, ys, f):
    noise = sum(row.sum() * DescrStatsW(ys, weights=row).var for row in P)
    return noise, risk(P, ys, f) - noise
""",
        "line_excess_risk": """
P = np.array([[0.05, 0.2, 0.05], [0.1, 0.1, 0.05], [0.1, 0.1, 0.25]])
means = cef(P, np.array([0, 2, 5]))
line_excess_risk = sm.WLS(means, sm.add_constant([0, 1, 2]), weights=P.sum(1)).fit().ssr
""",
        "auxiliary": """
def auxiliary(X1, X2):
    return np.array([sm.OLS(x, X1).fit().params for x in X2.T]).T
""",
        "omitted_bias": """
def omitted_bias(X1, X2, beta2):
    return sm.OLS(X2 @ beta2, X1).fit().params
""",
        "wage_bias": "wage_bias = 0.522 / 8.4",
        "rss_gradient": """
from statsmodels.tools.numdiff import approx_fprime_cs

def rss_gradient(X, y, b):
    return approx_fprime_cs(b, lambda b: np.sum((y - X @ b) ** 2))
""",
        "ols": """
def ols(X, y):
    return sm.OLS(y, X).fit().params
""",
        "hat_matrix": """
def hat_matrix(X):
    return X @ sm.OLS(np.ones(len(X)), X).fit().normalized_cov_params @ X.T
""",
        "residualise": """
def residualise(X1, v):
    return sm.OLS(v, X1).fit().resid
""",
        "fwl": """
def fwl(X1, x2, y):
    x, y = residualise(X1, x2), residualise(X1, y)
    return x, y, sm.OLS(y, x).fit().params[0]
""",
        "fwl_se": """
def fwl_se(x_tilde, y_tilde, k1):
    fit = sm.OLS(y_tilde, x_tilde).fit()
    return fit.bse[0] * np.sqrt(fit.df_resid / (fit.df_resid - k1))
""",
    },
    "scikit_learn": {
        "cef": """
from sklearn.linear_model import LinearRegression
from sklearn.metrics import mean_squared_error
from sklearn.preprocessing import normalize

def cef(P, ys):
    return normalize(P, norm="l1") @ ys
""",
        "risk": """
def risk(P, ys, f):
    return mean_squared_error(np.tile(ys, len(f)), np.repeat(f, len(ys)), sample_weight=P.ravel())
""",
        "risk_parts": """
def risk_parts(P, ys, f):
    m = cef(P, ys)
    return risk(P, ys, m), mean_squared_error(m, f, sample_weight=P.sum(1))
""",
        "line_excess_risk": """
P = np.array([[0.05, 0.2, 0.05], [0.1, 0.1, 0.05], [0.1, 0.1, 0.25]])
ys, xs = np.array([0, 2, 5]), np.array([[0], [1], [2]])
line = LinearRegression().fit(xs, cef(P, ys), sample_weight=P.sum(1))
line_excess_risk = risk_parts(P, ys, line.predict(xs))[1]
""",
        "auxiliary": """
def fit(X, y):
    return LinearRegression(fit_intercept=False).fit(X, y)

def auxiliary(X1, X2):
    return fit(X1, X2).coef_.T
""",
        "omitted_bias": """
def omitted_bias(X1, X2, beta2):
    return fit(X1, X2 @ beta2).coef_
""",
        "wage_bias": "wage_bias = 0.062143",
        "rss_gradient": """
def rss_gradient(X, y, b):
    return 2 * np.dot(np.transpose(X), np.dot(X, b) - y)
""",
        "ols": """
def ols(X, y):
    return fit(X, y).coef_
""",
        "hat_matrix": """
def hat_matrix(X):
    return fit(X, np.eye(len(X))).predict(X)
""",
        "residualise": """
def residualise(X1, v):
    return v - LinearRegression().fit(X1, v).predict(X1)
""",
        "fwl": """
def fwl(X1, x2, y):
    x, y = residualise(X1, x2), residualise(X1, y)
    return x, y, LinearRegression().fit(x.reshape(-1, 1), y).coef_[0]
""",
        "fwl_se": """
def fwl_se(x_tilde, y_tilde, k1):
    x, n = x_tilde.reshape(-1, 1), len(x_tilde)
    mse = mean_squared_error(y_tilde, fit(x, y_tilde).predict(x))
    return np.sqrt(mse / (n - k1 - 1) / np.var(x_tilde))
""",
    },
    "scipy_optimize": {
        "cef": """
from scipy import optimize, stats

def cef(P, ys):
    return np.array([optimize.minimize_scalar(lambda c: p @ (ys - c) ** 2).x for p in P])
""",
        "risk": """
from scipy.spatial.distance import cdist

def risk(P, ys, f):
    return np.vdot(P, cdist(f[:, None], ys[:, None], "sqeuclidean"))
""",
        "risk_parts": """
def risk_parts(P, ys, f):
    noise = optimize.minimize(lambda g: risk(P, ys, g), f).fun
    return noise, risk(P, ys, f) - noise
""",
        "line_excess_risk": """
P = np.array([[0.05, 0.2, 0.05], [0.1, 0.1, 0.05], [0.1, 0.1, 0.25]])
ys = np.array([0, 2, 5])
best = optimize.minimize(lambda b: risk(P, ys, b[0] + b[1] * np.arange(3)), [0, 0])
line_excess_risk = best.fun - risk(P, ys, cef(P, ys))
""",
        "auxiliary": """
def fit(X, y):
    return optimize.least_squares(lambda b: y - X @ b, np.zeros(X.shape[1])).x

def auxiliary(X1, X2):
    return np.column_stack([fit(X1, x) for x in X2.T])
""",
        "omitted_bias": """
def omitted_bias(X1, X2, beta2):
    return auxiliary(X1, X2) @ beta2
""",
        "wage_bias": "wage_bias = 0.29 * 0.2143",
        "rss_gradient": """
def rss_gradient(X, y, b):
    rss = lambda b: np.sum((y - X @ b) ** 2)
    return np.array([(rss(b + h) - rss(b - h)) / 2e-5 for h in 1e-5 * np.eye(len(b))])
""",
        "ols": """
def ols(X, y):
    return optimize.lsq_linear(X, y).x
""",
        "hat_matrix": """
from scipy.linalg import orth

def hat_matrix(X):
    return orth(X) @ orth(X).T
""",
        "residualise": """
def residualise(X1, v):
    return v - X1 @ ols(X1, v)
""",
        "fwl": """
def fwl(X1, x2, y):
    x, y = residualise(X1, x2), residualise(X1, y)
    return x, y, optimize.curve_fit(lambda x, b: b * x, x, y)[0][0]
""",
        "fwl_se": """
def fwl_se(x_tilde, y_tilde, k1):
    n = len(x_tilde)
    return stats.linregress(x_tilde, y_tilde).stderr * np.sqrt((n - 2) / (n - k1 - 1))
""",
    },
    "classes_cholesky": {
        "cef": """
from collections import namedtuple
from dataclasses import dataclass

@dataclass
class Joint:
    P: np.ndarray
    ys: np.ndarray

    def cef(self):
        return self.P @ self.ys / self.P.sum(1)

    def expect(self, values):
        return (self.P * values).sum().item()

def cef(P: np.ndarray, ys: np.ndarray) -> np.ndarray:
    return Joint(P, ys).cef()
""",
        "risk": """
def risk(P, ys, f):
    return Joint(P, ys).expect((ys - f[:, None]) ** 2)
""",
        "risk_parts": """
Parts = namedtuple("Parts", "noise excess")

def risk_parts(P, ys, f):
    m = cef(P, ys)
    return Parts(risk(P, ys, m), Joint(P, ys).expect((m - f)[:, None] ** 2))
""",
        "line_excess_risk": "line_excess_risk: float = 0.148459",
        "auxiliary": """
from scipy.linalg import cho_factor, cho_solve

class Fit:
    def __init__(self, X, y):
        if np.linalg.matrix_rank(X) < X.shape[1]:
            raise ValueError("X must have full column rank")
        self.coef = cho_solve(cho_factor(X.T @ X), X.T @ y)
        self.fitted = X @ self.coef
        self.resid = y - self.fitted

def auxiliary(X1, X2):
    return Fit(X1, X2).coef
""",
        "omitted_bias": """
def omitted_bias(X1, X2, beta2):
    y = X1.sum(1) + X2 @ beta2  # any y with these coefficients on X2 will do
    return Fit(X1, y).coef - Fit(np.hstack([X1, X2]), y).coef[: X1.shape[1]]
""",
        "wage_bias": 'wage_bias = float("%.3g" % (0.29 * 1.8 / 8.4))',
        "rss_gradient": """
class Gradient:
    def __call__(self, X, y, b):
        return 2 * X.T @ (X @ b - y)

rss_gradient = Gradient()
""",
        "ols": """
def ols(X, y, verbose=False):
    return Fit(X, y).coef
""",
        "hat_matrix": """
def hat_matrix(X):
    return Fit(X, np.identity(len(X))).fitted
""",
        "residualise": """
def residualise(X1, v):
    return Fit(X1, v).resid
""",
        "fwl": """
Result = namedtuple("Result", "x_tilde y_tilde slope")

def fwl(X1, x2, y):
    x, y = Fit(X1, np.c_[x2, y]).resid.T
    return Result(x, y, Fit(x[:, None], y).coef.item())
""",
        "fwl_se": """
def fwl_se(x_tilde, y_tilde, k1):
    r = Fit(x_tilde[:, None], y_tilde).resid
    return (sum(r**2) / (len(r) - k1 - 1) / sum(x_tilde**2)) ** 0.5
""",
    },
    "exact_fractions": {
        "cef": """
from fractions import Fraction

def exact(a):
    return np.vectorize(lambda x: Fraction(str(x)), otypes=[object])(a)

def cef(P, ys):
    return exact(P).dot(exact(ys)) / exact(P).sum(1)
""",
        "risk": """
def risk(P, ys, f):
    return (exact(P) * (exact(ys) - exact(f)[:, None]) ** 2).sum()
""",
        "risk_parts": """
def risk_parts(P, ys, f):
    noise = risk(P, ys, cef(P, ys))
    return noise, risk(P, ys, f) - noise
""",
        "line_excess_risk": """
P = [[0.05, 0.2, 0.05], [0.1, 0.1, 0.05], [0.1, 0.1, 0.25]]
line = [Fraction(51, 20) + Fraction(167, 291) * (x - Fraction(23, 20)) for x in range(3)]
line_excess_risk = risk_parts(P, [0, 2, 5], line)[1]
""",
        "auxiliary": """
def auxiliary(X1, X2):
    X1, X2 = exact(X1), exact(X2)
    k = X1.shape[1]
    A = X1.T.dot(np.hstack([X1, X2]))
    for i in range(k):
        A[i] = A[i] / A[i, i]
        for j in set(range(k)) - {i}:
            A[j] = A[j] - A[j, i] * A[i]
    return A[:, k:]
""",
        "omitted_bias": """
def omitted_bias(X1, X2, beta2):
    return auxiliary(X1, X2).dot(exact(beta2))
""",
        "wage_bias": "wage_bias = Fraction(29, 100) * Fraction(18, 84)",
        "rss_gradient": """
def rss_gradient(X, y, b):
    return -2 * exact(X).T.dot(exact(y) - exact(X).dot(exact(b)))
""",
        "ols": """
def ols(X, y):
    return auxiliary(X, y[:, None])[:, 0]
""",
        "hat_matrix": """
def hat_matrix(X):
    return exact(X).dot(auxiliary(X, np.eye(len(X))))
""",
        "residualise": """
def residualise(X1, v):
    return exact(v) - exact(X1).dot(ols(X1, v))
""",
        "fwl": """
def fwl(X1, x2, y):
    x, y = residualise(X1, x2), residualise(X1, y)
    return x, y, x.dot(y) / x.dot(x)
""",
        "fwl_se": """
def fwl_se(x_tilde, y_tilde, k1):
    x, y = exact(x_tilde), exact(y_tilde)
    r = y - x * (x.dot(y) / x.dot(x))
    return (r.dot(r) / (len(r) - k1 - 1) / x.dot(x)) ** 0.5
""",
    },
}

ROUTES = {
    "optimal_model_proof": [
        """
E((Y - f)**2)
= E(((Y - m) + (m - f))**2)   by algebra
= E((Y - m)**2) + 2*E((Y - m)*(m - f)) + E((m - f)**2)   by algebra
= E((Y - m)**2) + 2*E(E((Y - m)*(m - f) | X)) + E((m - f)**2)   by tower
= E((Y - m)**2) + 2*E((m - f)*E(Y - m | X)) + E((m - f)**2)   by pull_out
= E((Y - m)**2) + 2*E((m - f)*(E(Y | X) - m)) + E((m - f)**2)   by pull_out
= E((Y - m)**2) + E((m - f)**2)   by def_m
""",
        """
E((Y-f)^2)
= E(Y^2) - 2*E(f*Y) + E(f^2) by algebra
= E(Y^2) - 2*E(E(f*Y|X)) + E(f^2) by tower
= E(Y^2) - 2*E(f*E(Y|X)) + E(f^2) by pull_out
= E(Y^2) - 2*E(f*m) + E(f^2) by def_m
= E(Y^2) - E(m^2) + E((m-f)^2) by algebra
= E(Y^2) - 2*E(m*E(Y|X)) + E(m^2) + E((m-f)^2) by def_m
= E(Y^2) - 2*E(E(m*Y|X)) + E(m^2) + E((m-f)^2) by pull_out
= E(Y^2) - 2*E(m*Y) + E(m^2) + E((m-f)^2) by tower
= E((Y-m)^2) + E((m-f)^2) by algebra
""",
        """
E((Y - f)**2)
= E(E((Y - f)**2 | X)) by tower
= E(E((Y - m)**2 | X) + 2*E((m - f)*(Y - m) | X) + E((m - f)**2 | X)) by algebra
= E(E((Y - m)**2 | X) + 2*(m - f)*(E(Y | X) - m) + (m - f)**2) by pull_out
= E(E((Y - m)**2 | X) + (m - f)**2) by def_m
= E((Y - m)**2) + E((m - f)**2) by tower
""",
        """
E[(Y - f)^2]
= E[(Y - m + m - f)^2] by algebra
= E[(Y - m)^2] + E[(m - f)^2] + 2E[(m - f)(Y - m)] by algebra
= E[(Y - m)^2] + E[(m - f)^2] + 2E[E[(m - f)(Y - m) | X]] by tower
= E[(Y - m)^2] + E[(m - f)^2] + 2E[(m - f) E[Y - m | X]] by pull_out
= E[(Y - m)^2] + E[(m - f)^2] + 2E[(m - f) (E[Y | X] - m)] by pull_out
= E[(Y - m)^2] + E[(m - f)^2] + 2E[(m - f)(m - m)] by def_m
= E[(Y - m)^2] + E[(m - f)^2] by algebra
""",
        """
E((Y - f)**2)
= E((Y - m)**2) + E((m - f)**2) + 2*E((m - f)*Y) - 2*E((m - f)*m) by algebra
= E((Y - m)**2) + E((m - f)**2) + 2*E((m - f)*Y) - 2*E((m - f)*E(Y | X)) by def_m
= E((Y - m)**2) + E((m - f)**2) + 2*E((m - f)*Y) - 2*E(E((m - f)*Y | X)) by pull_out
= E((m - f)**2) + E((Y - m)**2) by tower
""",
    ],
    "ovb_proof": [
        """
b_short
= inv(X1.T @ X1) @ X1.T @ y   by short_fit
= inv(X1.T @ X1) @ X1.T @ (X1 @ b1 + X2 @ b2 + r)   by long_fit
= b1 + inv(X1.T @ X1) @ X1.T @ X2 @ b2 + inv(X1.T @ X1) @ X1.T @ r   by algebra
= b1 + inv(X1.T @ X1) @ X1.T @ X2 @ b2 + 0   by X1_perp_r
= b1 + D @ b2   by def_D
""",
        """
b_short = (X1'@X1)^-1 @ X1'@y by short_fit
= (X1'@X1)^-1 @ X1'@(y - r) by X1_perp_r
= (X1'@X1)^-1 @ X1'@(X1@b1 + X2@b2) by long_fit
= b1 + D@b2 by def_D
""",
        """
b_short
= b_short + D @ b2 - inv(X1.T @ X1) @ X1.T @ X2 @ b2 by def_D
= D @ b2 + inv(X1.T @ X1) @ X1.T @ (y - X2 @ b2) by short_fit
= D @ b2 + b1 + inv(X1.T @ X1) @ (r.T @ X1).T by long_fit  # the residual is left

= b1 + D @ b2 by X1_perp_r
""",
        """
b_short
= inv(X1'X1) X1'y by short_fit
= inv(X1'X1) X1'(X1 b1 + X2 b2 + r) by long_fit
= b1 + D b2 + inv(X1'X1) X1'r by def_D
= b1 + D b2 by X1_perp_r
""",
    ],
    "least_squares_proof": [
        """
(y - X @ b).T @ (y - X @ b)
= (y - X @ b_hat + X @ (b_hat - b)).T @ (y - X @ b_hat + X @ (b_hat - b)) by algebra
= (r + X @ (b_hat - b)).T @ (r + X @ (b_hat - b)) by def_r
= r.T @ r + 2 * (b_hat - b).T @ X.T @ r + (X @ (b_hat - b)).T @ (X @ (b_hat - b)) by algebra
= r.T @ r + (X @ (b_hat - b)).T @ (X @ (b_hat - b)) by normal_equations
""",
        """
(y - X@b)'@(y - X@b)
= y'@y - 2*b'@X'@y + b'@X'@X@b by algebra
= (X@b_hat + r)'@(X@b_hat + r) - 2*b'@X'@(X@b_hat + r) + b'@X'@X@b by def_r
= r'@r + b_hat'@X'@X@b_hat - 2*b'@X'@X@b_hat + b'@X'@X@b by normal_equations
= r'@r + (b_hat - b)'@X'@X@(b_hat - b) by algebra
""",
        """
(y - X @ b).T @ (y - X @ b)
= (r + X @ (b_hat - b)).T @ (y - X @ b) by def_r
= r.T @ y + (X @ (b_hat - b)).T @ (y - X @ b) by normal_equations
= r.T @ (r + X @ b_hat) + (X @ (b_hat - b)).T @ (r + X @ b_hat - X @ b) by def_r
= r.T @ r + (X @ (b - b_hat)).T @ (X @ (b - b_hat)) by normal_equations
""",
    ],
    "fwl_proof": [
        """
(M @ x2).T @ y
= x2.T @ M.T @ y by algebra
= x2.T @ M @ y by symmetric
= x2.T @ M @ (X1 @ b1 + x2 * b2 + r) by full_fit
= x2.T @ M @ x2 * b2 + x2.T @ M @ r by M_kills_X1
= x2.T @ M @ x2 * b2 + x2.T @ r by M_fixes_r
= x2.T @ M @ x2 * b2 by x2_perp_r
= x2.T @ M @ M @ x2 * b2 by idempotent
= (M @ x2).T @ (M @ x2) * b2 by symmetric
""",
        """
(M@x2)'@y
= (M@M@x2)'@y by idempotent
= (M@x2)'@(M@y) by symmetric
= (M@x2)'@(M@X1@b1 + b2*M@x2 + M@r) by full_fit
= (M@x2)'@(b2*M@x2 + M@r) by M_kills_X1
= b2*(M@x2)'@(M@x2) + x2'@M@M@r by symmetric
= b2*(M@x2)'@(M@x2) + x2'@r by M_fixes_r
= b2*(M@x2)'@(M@x2) by x2_perp_r
""",
        """
(M @ x2).T @ y
= y.T @ M @ x2 by algebra
= (X1 @ b1 + x2 * b2 + r).T @ M @ x2 by full_fit
= (M @ X1 @ b1).T @ x2 + b2 * x2.T @ M @ x2 + (M @ r).T @ x2 by symmetric
= b2 * x2.T @ M @ x2 + (M @ r).T @ x2 by M_kills_X1
= b2 * x2.T @ M @ x2 + r.T @ x2 by M_fixes_r
= b2 * x2.T @ M @ x2 by x2_perp_r
= b2 * x2.T @ M @ M @ x2 by idempotent
= (M @ x2).T @ (M @ x2) * b2 by symmetric
""",
    ],
}
