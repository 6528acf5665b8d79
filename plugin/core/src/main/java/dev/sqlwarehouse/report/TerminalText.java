package dev.sqlwarehouse.report;

import java.util.Locale;
import java.util.regex.Pattern;

/** Keeps users' text from acting on a terminal. */
public final class TerminalText {
    private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}&&[^\\n\\t]]");

    private TerminalText() {}

    /** Spells out every control character but line feed and tab. */
    public static String inert(String text) {
        return CONTROL.matcher(text)
                .replaceAll(control -> String.format(
                        Locale.ROOT, "\\\\u%04x", (int) control.group().charAt(0)));
    }
}
