"""The Python API: scikit-learn's conventions over the models that the window fits."""
