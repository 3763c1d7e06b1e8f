"""The builder: a teacher makes a spec with forms, and sees the sheet as they go."""
