import pytest

pytest.importorskip("onnxruntime", reason="scanning needs the scan extra, and so Python 3.14")
