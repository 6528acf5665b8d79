package dev.sqlwarehouse.maven;

/** A configuration value that {@code mvn -X} cannot print. Maven fills it through {@link #set}. */
public final class Hidden {
    private String value = "";

    public void set(String written) {
        value = written;
    }

    String reveal() {
        return value;
    }

    @Override
    public String toString() {
        return "*****";
    }
}
