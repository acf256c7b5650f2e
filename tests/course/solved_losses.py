"""Answers to `losses`, which a model wrote from the student's notebook alone."""

STYLES = {
    "by_hand": {
        "best_constants": """
def best_constants(y):
    return np.mean(y), np.median(y), (np.max(y) + np.min(y)) / 2
""",
        "lad_fit": """
from scipy.optimize import linprog

def lad_fit(X, y):
    n, k = X.shape
    c = np.concatenate([np.zeros(k), np.ones(2 * n)])
    A = np.hstack([X, np.eye(n), -np.eye(n)])
    bounds = [(None, None)] * k + [(0, None)] * (2 * n)
    return linprog(c, A_eq=A, b_eq=y, bounds=bounds).x[:k]
""",
        "boscovich_fit": """
def boscovich_fit(x, y):
    slope = lad_fit((x - x.mean()).reshape(-1, 1), y - y.mean())[0]
    return y.mean() - slope * x.mean(), slope
""",
        "minimax_fit": """
def minimax_fit(X, y):
    n, k = X.shape
    ones = np.ones((n, 1))
    A = np.block([[X, -ones], [-X, -ones]])
    bounds = [(None, None)] * k + [(0, None)]
    return linprog([0] * k + [1], A_ub=A, b_ub=np.concatenate([y, -y]), bounds=bounds).x[:k]
""",
        "gauss_newton_step": """
def gauss_newton_step(theta, y, predicted, J):
    return theta + np.linalg.inv(J.T @ J) @ J.T @ (y - predicted)
""",
        "train_test_errors": """
def train_test_errors(X, y, X_test, y_test):
    b = np.linalg.solve(X.T @ X, X.T @ y)
    return np.mean((y - X @ b) ** 2), np.mean((y_test - X_test @ b) ** 2)
""",
        "population_risk": """
def population_risk(b, beta, S, sigma):
    return sigma**2 + (beta - b) @ S @ (beta - b)
""",
        "expected_gap": """
expected_gap = 2 * 5 * 1.6**2 / 82
""",
        "pinball": """
def pinball(y, predicted, tau):
    r = y - predicted
    return np.mean(np.where(r >= 0, tau * r, (tau - 1) * r))
""",
        "conditional_quantile": """
def conditional_quantile(P, ys, tau):
    cdf = np.cumsum(P / P.sum(axis=1, keepdims=True), axis=1)
    return ys[np.argmax(cdf >= tau, axis=1)]
""",
        "quantile_fit": """
def quantile_fit(X, y, tau):
    n, k = X.shape
    c = np.concatenate([np.zeros(k), np.full(n, tau), np.full(n, 1 - tau)])
    A = np.hstack([X, np.eye(n), -np.eye(n)])
    bounds = [(None, None)] * k + [(0, None)] * (2 * n)
    return linprog(c, A_eq=A, b_eq=y, bounds=bounds).x[:k]
""",
    },
    "libraries": {
        "best_constants": """
import statistics

def best_constants(y):
    return [statistics.fmean(y), statistics.median(y), min(y) + np.ptp(y) / 2]
""",
        "lad_fit": """
import statsmodels.api as sm

def lad_fit(X, y):
    return sm.QuantReg(y, X).fit(q=0.5).params
""",
        "boscovich_fit": """
from scipy.optimize import minimize_scalar

def boscovich_fit(x, y):
    slope = minimize_scalar(lambda b: np.abs(y - y.mean() - b * (x - x.mean())).sum()).x
    return [y.mean() - slope * x.mean(), slope]
""",
        "minimax_fit": """
from scipy.optimize import minimize

def minimax_fit(X, y):
    b = np.linalg.lstsq(X, y, rcond=None)[0]
    for _ in range(2):
        b = minimize(lambda b: np.abs(y - X @ b).max(), b, method="Nelder-Mead").x
    return b
""",
        "gauss_newton_step": """
from sklearn.linear_model import LinearRegression

def gauss_newton_step(theta, y, predicted, J):
    return theta + LinearRegression(fit_intercept=False).fit(J, y - predicted).coef_
""",
        "train_test_errors": """
from sklearn.metrics import mean_squared_error

def train_test_errors(X, y, X_test, y_test):
    model = LinearRegression().fit(X, y)
    training = mean_squared_error(y, model.predict(X))
    return training, mean_squared_error(y_test, model.predict(X_test))
""",
        "population_risk": """
from scipy.spatial.distance import mahalanobis

def population_risk(b, beta, S, sigma):
    return mahalanobis(b, beta, S) ** 2 + sigma**2
""",
        "expected_gap": """
expected_gap = 0.312
""",
        "pinball": """
from sklearn.metrics import mean_pinball_loss

def pinball(y, predicted, tau):
    return mean_pinball_loss(y, predicted, alpha=tau)
""",
        "conditional_quantile": """
def conditional_quantile(P, ys, tau):
    return [np.quantile(ys, tau, weights=row, method="inverted_cdf") for row in P]
""",
        "quantile_fit": """
from sklearn.linear_model import QuantileRegressor

def quantile_fit(X, y, tau):
    return QuantileRegressor(quantile=tau, alpha=0, fit_intercept=False).fit(X, y).coef_
""",
    },
    "tables_and_columns": {
        "best_constants": """
def best_constants(y):
    y = pd.Series(y)
    return pd.Series({"squared": y.mean(), "absolute": y.median(), "max": (y.min() + y.max()) / 2})
""",
        "lad_fit": """
from scipy.optimize import minimize

def search(loss, X, y):
    b = np.linalg.lstsq(X, y, rcond=None)[0]
    for _ in range(2):
        b = minimize(lambda b: loss(y - X @ b), b, method="Nelder-Mead").x
    return b

def lad_fit(X, y):
    return search(lambda r: np.abs(r).sum(), X, y).reshape(-1, 1)
""",
        "boscovich_fit": """
def boscovich_fit(x, y):
    dx, dy = x - x.mean(), y - y.mean()
    slopes = [b / a for a, b in zip(dx, dy) if a != 0]
    slope = min(slopes, key=lambda s: np.abs(dy - s * dx).sum())
    return np.array([[y.mean() - slope * x.mean()], [slope]])
""",
        "minimax_fit": """
from scipy.optimize import linprog

def minimax_fit(X, y):
    rows = [[*row, -1] for row in X] + [[*-row, -1] for row in X]
    cost = [0] * X.shape[1] + [1]
    return pd.Series(linprog(cost, A_ub=rows, b_ub=[*y, *-y], bounds=(None, None)).x[:-1])
""",
        "gauss_newton_step": """
def gauss_newton_step(theta, y, predicted, J):
    theta += np.linalg.pinv(J) @ (y - predicted)
    return list(theta)
""",
        "train_test_errors": """
import statsmodels.api as sm

def train_test_errors(X, y, X_test, y_test):
    fit = sm.OLS(y, X).fit()
    return [fit.ssr / fit.nobs, pd.Series(y_test - fit.predict(X_test)).pow(2).mean()]
""",
        "population_risk": """
def population_risk(b, beta, S, sigma):
    d = (b - beta).reshape(-1, 1)
    return d.T @ S @ d + sigma**2
""",
        "expected_gap": """
n, k, sigma = 82, 5, 1.6
expected_gap = sigma**2 * (n + k) / n - sigma**2 * (n - k) / n
""",
        "pinball": """
def pinball(y, predicted, tau):
    return sum(max(tau * r, (tau - 1) * r) for r in y - predicted) / len(y)
""",
        "conditional_quantile": """
def conditional_quantile(P, ys, tau):
    table = pd.DataFrame(P, columns=ys)
    return table.cumsum(axis=1).div(table.sum(axis=1), axis=0).ge(tau).idxmax(axis=1)
""",
        "quantile_fit": """
def quantile_fit(X, y, tau):
    return sm.QuantReg(pd.Series(y), pd.DataFrame(X)).fit(q=tau).params
""",
    },
}
