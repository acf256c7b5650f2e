"""Answers to `pca`, which a model wrote from the student's notebook alone.

One has gained a `.real`, since the newest NumPy's eigenvalues are always complex.
"""

STYLES = {
    "by_hand": {
        "covariance": """
def covariance(Z):
    Zc = Z - Z.mean(axis=0)
    return Zc.T @ Zc / len(Z)
""",
        "pca": """
def pca(Z, m):
    U, d, Vt = np.linalg.svd(Z - Z.mean(axis=0), full_matrices=False)
    return Vt[:m].T, d[:m] ** 2 / len(Z)
""",
        "component_scores": """
def component_scores(Z, V, Z_new):
    return (Z_new - Z.mean(axis=0)) @ V
""",
        "first_share": """
a, b, c = 1.3**2, 1.7**2, 0.69 * 1.3 * 1.7
first_share = ((a + b) / 2 + np.sqrt((a - b) ** 2 / 4 + c**2)) / (a + b)
""",
        "low_rank": """
def low_rank(Z, m):
    U, d, Vt = np.linalg.svd(Z - Z.mean(axis=0), full_matrices=False)
    return Z.mean(axis=0) + U[:, :m] @ np.diag(d[:m]) @ Vt[:m]
""",
        "components_needed": """
def components_needed(d, share):
    return np.argmax(np.cumsum(d**2) / np.sum(d**2) >= share) + 1
""",
        "projection_proof": '''
projection_proof = """
(z - P @ z).T @ (z - P @ z)
= z.T @ z - z.T @ P @ z - z.T @ P.T @ z + z.T @ P.T @ P @ z    by algebra
= z.T @ z - 2 * z.T @ P @ z + z.T @ P @ P @ z    by symmetric
= z.T @ z - z.T @ P @ P @ z    by idempotent
= z.T @ z - (P @ z).T @ (P @ z)    by symmetric
"""
''',
        "pcr_fitted": """
def pcr_fitted(U, y, m):
    return y.mean() + U[:, :m] @ U[:, :m].T @ y
""",
        "pcr": """
def pcr(Z, y, m):
    V, variances = pca(Z, m)
    slopes = V @ (component_scores(Z, V, Z).T @ y / (len(y) * variances))
    return y.mean() - Z.mean(axis=0) @ slopes, slopes
""",
    },
    "libraries": {
        "covariance": """
from sklearn.covariance import EmpiricalCovariance

def covariance(Z):
    return EmpiricalCovariance().fit(Z).covariance_
""",
        "pca": """
from sklearn.decomposition import PCA

def pca(Z, m):
    fit = PCA(m).fit(Z)
    return fit.components_.T, fit.explained_variance_ * (len(Z) - 1) / len(Z)
""",
        "component_scores": """
from sklearn.preprocessing import StandardScaler

def component_scores(Z, V, Z_new):
    return StandardScaler(with_std=False).fit(Z).transform(Z_new) @ V
""",
        "first_share": """
S = [[1.69, 0.69 * 1.3 * 1.7], [0.69 * 1.3 * 1.7, 2.89]]
first_share = round(max(np.linalg.eig(S)[0].real) / np.trace(S), 3)
""",
        "low_rank": """
def low_rank(Z, m):
    fit = PCA(m).fit(Z)
    return fit.inverse_transform(fit.transform(Z))
""",
        "components_needed": """
def components_needed(d, share):
    return int(np.searchsorted(np.cumsum(d**2), share * (d @ d))) + 1
""",
        "projection_proof": '''
projection_proof = """
(z - P @ z).T @ (z - P @ z)
= z' @ (I - P)' @ (I - P) @ z by algebra
= z' @ (I - P)^2 @ z by symmetric
= z' @ (I - P) @ z by idempotent
= z' @ z - z' @ P^2 @ z by idempotent
= z' @ z - (P @ z)' @ (P @ z) by symmetric
"""
''',
        "pcr_fitted": """
import statsmodels.api as sm

def pcr_fitted(U, y, m):
    return sm.OLS(y, sm.add_constant(U[:, :m])).fit().fittedvalues
""",
        "pcr": """
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline

def pcr(Z, y, m):
    model = make_pipeline(PCA(m), LinearRegression()).fit(Z, y)
    slopes = model[0].components_.T @ model[1].coef_
    return model[1].intercept_ - model[0].mean_ @ slopes, slopes
""",
    },
    "tables_and_columns": {
        "covariance": """
def covariance(Z):
    return pd.DataFrame(Z).cov(ddof=0)
""",
        "pca": """
def pca(Z, m):
    values, vectors = np.linalg.eigh(np.cov(Z, rowvar=False, bias=True))
    return [pd.DataFrame(vectors[:, ::-1][:, :m]), list(values[::-1][:m])]
""",
        "component_scores": """
def component_scores(Z, V, Z_new):
    return (pd.DataFrame(Z_new) - pd.DataFrame(Z).mean()).dot(V)
""",
        "first_share": """
first_share = 0.858
""",
        "low_rank": """
def low_rank(Z, m):
    V = pca(Z, m)[0]
    return component_scores(Z, V, Z) @ V.T + Z.mean(axis=0)
""",
        "components_needed": """
def components_needed(d, share):
    held = pd.Series(d**2, index=range(1, len(d) + 1)).cumsum() / sum(d**2)
    return held[held >= share].index[0]
""",
        "projection_proof": '''
projection_proof = """
(z - P @ z).T @ (z - P @ z)
= z.T @ z - 2 * z.T @ P @ z + (P @ z).T @ (P @ z) by algebra
= z.T @ z - 2 * z.T @ P @ P @ z + (P @ z).T @ (P @ z) by idempotent
= z.T @ z - (P @ z).T @ (P @ z) by symmetric
"""
''',
        "pcr_fitted": """
def pcr_fitted(U, y, m):
    y = y.reshape(-1, 1)
    return y.mean() + U[:, :m] @ (U[:, :m].T @ y)
""",
        "pcr": """
def pcr(Z, y, m):
    V = pca(Z, m)[0].to_numpy()
    theta = np.linalg.lstsq(component_scores(Z, V, Z), y.reshape(-1, 1), rcond=None)[0]
    return y.mean() - Z.mean(axis=0) @ V @ theta, V @ theta
""",
    },
}
