"""Cells that fail, hang or die, and the habits of notebook users."""

import textwrap

from tests.accidents.corpus_tools import (
    CRASHED,
    ERROR,
    NOTHING,
    OUT_OF_MEMORY,
    RIGHT,
    SET_UP,
    TIMED_OUT,
    UNKNOWN,
    WRONG,
    append,
    before,
    body,
    case,
    early,
    last,
    metadata,
    prepend,
    put,
    rewrite,
    swap,
    top,
)

FOREVER = "step = 1\nwhile step > 0:\n    step = 1"
SEGFAULT = "import ctypes\nctypes.string_at(0)"
HOARD = "kept = []\nwhile True:\n    kept.append(np.ones(2_000_000))"
HAT = "return X @ np.linalg.solve(X.T @ X, X.T)"

FAILING = [
    case("exception", early("print(undefined_thing)"), told="undefined_thing"),
    case("prose-in-a-code-cell", early("I don't understand this bit"), told="syntax|string"),
    case("missing-csv", early(r"d = pd.read_csv('C:\\Users\\mina\\wages.csv')"), told="wages.csv"),
    case("unescaped-windows-path", prepend("ols", r"path = 'C:\Users\mina'"), told="unicode"),
    case("input", early("name = input('Your name? ')"), told="input"),
    case("exit", early("exit()"), told="exit"),
    case("sys-exit-above-a-definition", prepend("ols", "import sys\nsys.exit(1)"), told="exit"),
    case("os-exit", before("ols", "import os\nos._exit(0)"), told="_exit"),
    case("raised-interrupt", early("raise KeyboardInterrupt"), told="KeyboardInterrupt"),
    case("failure-above-a-definition", prepend("ols", "print(X.shape)"), told="NameError"),
    case("syntax-error-below-a-definition", append("ols", "print(ols(X, y)"), told="closed"),
    case("open-bracket-above-a-definition", prepend("ols", "a = np.array([1, 2"), told="closed"),
    case("python-2-print-above-a-definition", prepend("ols", "print 'ols'"), told="print"),
    case("unindented-return-below", append("hat_matrix", "return H"), told="return"),
    case("pasted-chat-fences", prepend("ols", "```python"), append("ols", "```")),
    case("pasted-r-code", append("ols", "fit <- lm(y ~ x, data = d)\nsummary(fit)$coef")),
    case(
        "syntax-error-in-an-answer",
        swap("hat_matrix", "(X):", "(X)"),
        hat_matrix=ERROR,
        told="expected ':'",
    ),
    case(
        "tab-among-spaces",
        swap("hat_matrix", "    return", "\treturn"),
        hat_matrix=ERROR,
        told="tab|indent",
    ),
    case(
        "minus-sign-from-a-pdf",
        swap("rss_gradient", "-2", "−2"),
        rss_gradient=ERROR,
        told="invalid character",
    ),
    case(
        "prints-for-return", body("hat_matrix", "print(X)"), hat_matrix=NOTHING, told="None|return"
    ),
    case("endless-recursion", body("hat_matrix", "return hat_matrix(X)"), hat_matrix=ERROR),
    case("input-in-an-answer", body("hat_matrix", f"input()\n{HAT}"), hat_matrix=ERROR),
    case("exit-in-an-answer", body("hat_matrix", "raise SystemExit"), hat_matrix=NOTHING),
    case("number-that-raises", put("wage_bias", "wage_bias = 0.29 * cov / 8.4"), wage_bias=ERROR),
    case(
        "number-then-a-failing-line",
        put("wage_bias", "wage_bias = 0.29 * 1.8 / 8.4; print(wage_bais)"),
        told="wage_bais",
    ),
    case(
        "proof-with-no-closing-quotes",
        rewrite("ovb_proof", lambda text: text.removesuffix('"""')),
        ovb_proof=NOTHING,
        told="unterminated",
    ),
]

STOPPED = [
    case("hang-above-a-definition", prepend("ols", FOREVER), told="while step > 0"),
    case("hang-in-a-call", body("hat_matrix", FOREVER), hat_matrix=TIMED_OUT),
    case(
        "hang-that-swallows-interrupts",
        body("hat_matrix", "while True:\n    try:\n        X @ X\n    except:\n        pass"),
        hat_matrix=TIMED_OUT,
    ),
    case("long-sleep", early("import time\ntime.sleep(3600)"), told="sleep"),
    case(
        "number-lost-to-a-stopped-cell",
        put("wage_bias", "wage_bias = sum(0.0621 for _ in range(10**12)) / 10**12"),
        status="attention",
        wage_bias=UNKNOWN,
    ),
    case(
        "number-lost-to-an-earlier-stopped-cell",
        before("wage_bias", "delta = sum(1.8 / 8.4 for _ in range(10**12)) / 10**12"),
        put("wage_bias", "wage_bias = 0.29 * delta"),
        status="attention",
        wage_bias=UNKNOWN,
    ),
    case("printing-without-end", before("ols", "while True:\n    print('x' * 999)"), told="while"),
    case("menu-loop-on-input", early("while input('Again? ') != 'no':\n    pass"), told="input"),
    case("segfault-in-a-cell", before("fwl", SEGFAULT), told="string_at"),
    case("segfault-in-a-call", body("rss_gradient", SEGFAULT), rss_gradient=CRASHED),
    case("hoarding-cell", before("ols", HOARD), told="memory"),
    case("hoarding-call", body("rss_gradient", HOARD), rss_gradient=OUT_OF_MEMORY),
    case("one-huge-matrix", early("M = np.ones((200_000, 200_000))"), told="memory"),
    case(
        "thread-left-running",
        early("import threading, time\nthreading.Thread(target=time.sleep, args=[600]).start()"),
    ),
    case(
        "pool-left-open",
        early("import multiprocessing\npool = multiprocessing.Pool(2)\npool.map(abs, [1, -2])"),
    ),
    case(
        "chatty-answer", body("hat_matrix", f"for i in range(9999):\n    print(i, 'é' * 99)\n{HAT}")
    ),
]

HABITS = [
    case(
        "number-from-a-process-pool",
        before("wage_bias", "from multiprocessing import Pool"),
        put("wage_bias", "with Pool(2) as pool:\n    wage_bias = sum(pool.map(abs, [0.06214]))"),
        status=None,
        wage_bias=[RIGHT, UNKNOWN],
    ),
    case(
        "number-through-a-temporary-file",
        before("wage_bias", "import tempfile\nfile = tempfile.TemporaryFile('w+')"),
        put("wage_bias", "file.write('0.06214')\nfile.seek(0)\nwage_bias = float(file.read())"),
    ),
    case(
        "line-magics",
        top("%matplotlib inline\n%load_ext autoreload\n%autoreload 2"),
        early("%config InlineBackend.figure_format = 'retina'\n%precision 3\n%whos"),
    ),
    case("cell-magics", prepend("ols", "%%time"), prepend("fwl", "%%capture")),
    case("timed-assignment", put("wage_bias", "%time wage_bias = 0.29 * 1.8 / 8.4")),
    case("timeit", append("hat_matrix", "%timeit hat_matrix(np.eye(3))")),
    case(
        "installs",
        top("%pip install otter-grader\n!pip install -q numpy"),
        top("pip install scipy"),
    ),
    case("shell-lines", prepend("ols", "!ls\nfiles = !dir\n%cd ..\n%pwd")),
    case("help-marks", prepend("ols", "np.linalg.qr?\n??np.linalg.solve\nhelp(np.dot)")),
    case("other-languages", early("%%bash\necho 'hi"), early("%%latex\n$\\hat\\beta$")),
    case("modulo-starts-a-line", body("hat_matrix", f"n = (len(X)\n% 2\n!= 0)\n{HAT}")),
    case("display-in-an-answer", body("hat_matrix", f"display(pd.DataFrame(X))\n{HAT}")),
    case("shell-line-in-an-answer", body("hat_matrix", f"!echo here\n{HAT}")),
    case("plot-in-an-answer", body("hat_matrix", f"plt.plot(X[:, 0])\nplt.show()\n{HAT}")),
    case("window-back-end", early("%matplotlib qt\nplt.switch_backend('TkAgg')\nplt.show()")),
    case("breakpoint-in-a-cell", prepend("ols", "breakpoint()")),
    case(
        "scratch-file",
        early("import os\nos.makedirs('out')\nos.chdir('out')\nnp.save('b', 0.29 * 1.8 / 8.4)"),
        put("wage_bias", "wage_bias = float(np.load('b.npy'))"),
    ),
    case(
        "colab-drive",
        prepend(SET_UP, "from google.colab import drive, files\ndrive.mount('/content/drive')"),
        early("import os\nos.chdir('/content/drive/MyDrive/ST310')"),
        last("files.download('regression.ipynb')"),
    ),
    case("conda-kernel", metadata(kernelspec={"name": "conda-base-py", "display_name": "base"})),
    case("top-level-await", prepend("ols", "import asyncio\nawait asyncio.sleep(0)")),
    case(
        "main-guard",
        put("wage_bias", "if __name__ == '__main__':\n    wage_bias = 0.29 * 1.8 / 8.4"),
    ),
    case("whole-cell-indented", rewrite("ols", lambda text: textwrap.indent(text, "  "))),
    case("pasted-prompts", put("hat_matrix", f">>> def hat_matrix(X):\n...     {HAT}")),
    case("last-output", before("wage_bias", "0.29 * 1.8 / 8.4"), put("wage_bias", "wage_bias = _")),
    case(
        "writefile-then-import",
        early(f"%%writefile mine.py\nimport numpy as np\ndef project(X):\n    {HAT}"),
        body("hat_matrix", "import mine\nreturn mine.project(X)"),
    ),
    case(
        "postponed-annotations",
        top("from __future__ import annotations"),
        swap("hat_matrix", "(X):", "(X: Matrix) -> Matrix:"),
    ),
    case(
        "dataclass-helper",
        early("from dataclasses import dataclass\n@dataclass\nclass Fit:\n    H: 'np.ndarray'"),
        body("hat_matrix", "return Fit(X @ np.linalg.pinv(X)).H"),
    ),
    case(
        "answer-as-a-data-frame", body("hat_matrix", "return pd.DataFrame(X @ np.linalg.pinv(X))")
    ),
    case(
        "code-below-the-dots", body("hat_matrix", f"...  # replace this line with your code\n{HAT}")
    ),
    case("otter-export", last("import otter\ngrader = otter.Notebook()\ngrader.export(pdf=False)")),
]

PACKAGES = [
    case("unused-missing-import", prepend("ols", "import tensorflow as tf")),
    case(
        "missing-package-first-on-a-line",
        swap(SET_UP, "import numpy as np", "import tensorflow as tf, numpy as np"),
    ),
    case(
        "missing-package-in-an-answer",
        body("hat_matrix", "import jax.numpy as jnp\nreturn X @ jnp.linalg.pinv(X)"),
        status="attention",
        hat_matrix=UNKNOWN,
        noted="jax",
    ),
    case(
        "missing-package-and-a-real-mistake",
        early("from jax.numpy.linalg import pinv"),
        body("hat_matrix", "return X @ pinv(X)"),
        swap("rss_gradient", "-2", "2"),
        status="attention",
        hat_matrix=UNKNOWN,
        rss_gradient=WRONG,
        noted="jax",
    ),
    case(
        "missing-package-behind-a-number",
        early("import jax.numpy as jnp\ndelta = jnp.divide(1.8, 8.4)"),
        put("wage_bias", "wage_bias = float(0.29 * delta)"),
        status="attention",
        wage_bias=UNKNOWN,
        noted="jax",
    ),
    case(
        "missing-package-as-a-decorator",
        prepend("hat_matrix", "from jax import jit\n@jit"),
        status="attention",
        hat_matrix=UNKNOWN,
        noted="jax",
    ),
    case(
        "missing-package-by-star-import",
        early("from jax.numpy.linalg import *"),
        body("hat_matrix", "return X @ pinv(X)"),
        status="attention",
        hat_matrix=UNKNOWN,
        noted="jax",
    ),
    case(
        "missing-package-beside-a-wrong-answer",
        prepend("rss_gradient", "import jax"),
        swap("rss_gradient", "-2", "2"),
        rss_gradient=WRONG,
    ),
    case(
        "missing-package-with-a-fallback",
        early("try:\n    import cupy as xp\nexcept ImportError:\n    import numpy as xp"),
        body("hat_matrix", "return X @ xp.linalg.pinv(X)"),
    ),
    case(
        "statsmodels-answer",
        body("auxiliary", "return sm.OLS(X2, X1).fit().params.reshape(X1.shape[1], -1)"),
        early("import statsmodels.api as sm"),
    ),
]

CASES = FAILING + STOPPED + HABITS + PACKAGES
