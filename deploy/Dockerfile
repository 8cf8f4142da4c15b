# Build from the repository's root: docker build -f deploy/Dockerfile -t discrim .
FROM python:3.11-slim

WORKDIR /app
COPY requirements.txt ./
RUN pip install --no-cache-dir --only-binary=:all: -r requirements.txt
COPY . ./
# The kernels are compiled beside the code, where any user can read them and none need write.
RUN python -m compileall -q discrim_core && python -m discrim_core.app.server.warm_up && chmod -R a+rX .

USER 10001
# Streamlit asks for a home, though it needs nothing there.
ENV HOME=/
ENV STREAMLIT_SERVER_ADDRESS=0.0.0.0
ENV STREAMLIT_SERVER_PORT=8501
ENV STREAMLIT_SERVER_HEADLESS=true
ENV STREAMLIT_LOGGER_HIDE_WELCOME_MESSAGE=true
EXPOSE 8501
HEALTHCHECK --interval=10s --timeout=5s --start-period=60s CMD ["python", "deploy/health.py"]
# Not the `discrim` command, which would offer the container's private address as the room's link.
CMD ["python", "-m", "streamlit", "run", "app.py"]
