import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.covariance import empirical_covariance
from sklearn.decomposition import PCA
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline

from reference.principal_components import (
    component_scores,
    components_needed,
    covariance,
    first_share,
    low_rank,
    pca,
    pcr,
    pcr_fitted,
)
from templates.draws import response, with_ones
from templates.pca.cases import cloud


@pytest.fixture(params=range(3))
def rng(request):
    return np.random.default_rng(request.param)


@pytest.fixture(params=[(12, 4, 2), (9, 3, 3), (5, 7, 2)], ids=["tall", "all kept", "wide"])
def table(request, rng):
    n, p, m = request.param
    return cloud(rng, n, p), m


def test_covariance_agrees_with_scikit_learn(table):
    Z, _ = table
    assert_allclose(covariance(Z), empirical_covariance(Z), atol=1e-12)


def test_pca_agrees_with_scikit_learn_up_to_sign_and_divisor(table):
    Z, m = table
    V, variances = pca(Z, m)
    theirs = PCA(m).fit(Z)
    assert_allclose(np.abs(theirs.components_ @ V), np.eye(m), atol=1e-10)
    assert_allclose(variances, theirs.transform(Z).var(axis=0))


def test_scores_of_new_rows_agree_with_scikit_learn(table, rng):
    Z, m = table
    theirs, Z_new = PCA(m).fit(Z), rng.normal(3, 2, (3, Z.shape[1]))
    assert_allclose(component_scores(Z, theirs.components_.T, Z_new), theirs.transform(Z_new))


def test_first_share_agrees_with_scikit_learn(rng):
    Z = cloud(rng, 10, 2)
    share = first_share(*Z.std(axis=0), np.corrcoef(Z.T)[0, 1])
    assert share == pytest.approx(PCA().fit(Z).explained_variance_ratio_[0])


def test_low_rank_agrees_with_scikit_learn(table):
    Z, m = table
    theirs = PCA(m).fit(Z)
    assert_allclose(low_rank(Z, m), theirs.inverse_transform(theirs.transform(Z)), atol=1e-10)


@pytest.mark.parametrize("share", [0.3, 0.8, 0.9, 0.99])
def test_components_needed_agrees_with_scikit_learn(rng, share):
    Z = cloud(rng, 12, 6)
    d = PCA().fit(Z).singular_values_
    assert components_needed(d, share) == PCA(share).fit(Z).n_components_


def test_pcr_agrees_with_a_scikit_learn_pipeline(table, rng):
    Z, m = table
    y, Z_new = response(rng, with_ones(Z)), rng.normal(3, 2, (10, Z.shape[1]))
    theirs = make_pipeline(PCA(m), LinearRegression()).fit(Z, y)
    intercept, slopes = pcr(Z, y, m)
    U = np.linalg.svd(Z - Z.mean(axis=0), full_matrices=False)[0]
    assert_allclose(intercept + Z_new @ slopes, theirs.predict(Z_new))
    assert_allclose(pcr_fitted(U, y, m), theirs.predict(Z))
