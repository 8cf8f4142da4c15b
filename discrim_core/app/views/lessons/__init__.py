"""The Lessons page: guided steps beside the live plot, and the editor in which they are written."""
