package dev.sqlwarehouse.diagnostic;

/** Shortens users' text for a message. */
public final class Excerpt {
    private Excerpt() {}

    /** A cut is always marked, which is how {@link Secrets} finds the start of a secret before it. */
    public static String of(String text, int mostCharacters) {
        return text.length() > mostCharacters ? text.substring(0, mostCharacters) + "..." : text;
    }
}
