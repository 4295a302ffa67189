"""The application: its window, menus, dialogs and files."""
