"""Playing a maze: watching the robot, editing, and walking it yourself."""
