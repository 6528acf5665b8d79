package dev.sqlwarehouse.diagnostic;

/** Represents a place in a user's file. Line 0 stands for the file as a whole. */
public record Location(String path, int line) {
    /** Stands for the place of a mistake that no file holds, such as one on the command line. */
    public static final Location NONE = new Location("", 0);

    public static Location of(String path) {
        return new Location(path, 0);
    }

    public Location atLine(int otherLine) {
        return new Location(path, otherLine);
    }

    @Override
    public String toString() {
        return line > 0 ? path + ":" + line : path;
    }
}
