"""The container's health check: it fails unless this container's server answers."""

import os
import sys
from http.client import HTTPConnection

base = f"/{os.environ.get('STREAMLIT_SERVER_BASE_URL_PATH', '').strip('/')}".rstrip("/")
connection = HTTPConnection("127.0.0.1", int(os.environ["STREAMLIT_SERVER_PORT"]), timeout=4)
connection.request("GET", f"{base}/_stcore/health")
sys.exit(connection.getresponse().status != 200)
