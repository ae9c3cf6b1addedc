"""The course: see course.py for its order, and for what makes a lesson."""
