"""The usual way to draw regions in Streamlit: a slider, scikit-learn on a grid, and st.plotly_chart."""

import numpy as np
import plotly.graph_objects as go
import streamlit as st
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis

from discrim_core.app.state.presets import opening, preset
from discrim_core.samples.simulate import simulate

spatial = "3d" in st.query_params
scenario = preset("space") if spatial else opening()
shift = st.slider("Shift", -1.0, 1.0, 0.0, 0.001)
X, y = simulate(scenario.problem, scenario.sizes, scenario.seed)
X[y == 0, 0] += shift
model = QuadraticDiscriminantAnalysis(priors=scenario.problem.priors).fit(X, y)
axes = [np.linspace(low, high, 48 if spatial else 300) for low, high in scenario.framing.window]
grid = np.stack(np.meshgrid(*axes), axis=-1).reshape(-1, len(axes))
decided = model.predict(grid)
if spatial:
    x1, x2, x3 = grid.T.astype(np.float32)
    caps = {f"{axis}_show": False for axis in "xyz"}
    regions = go.Isosurface(x=x1, y=x2, z=x3, value=decided, isomin=0.5, isomax=1.5, opacity=0.4, caps=caps)
    clouds = [
        go.Scatter3d(dict(zip("xyz", X[y == i].T, strict=True)), mode="markers", marker_size=3)
        for i in range(3)
    ]
else:
    regions = go.Heatmap(x=axes[0], y=axes[1], z=decided.reshape(300, 300), opacity=0.3, showscale=False)
    clouds = [go.Scatter(x=X[y == i, 0], y=X[y == i, 1], mode="markers") for i in range(3)]
st.plotly_chart(go.Figure([regions, *clouds], {"title": f"Shift {shift:.3f}", "height": 540}), key="regions")
