package dev.sqlwarehouse.project.value;

import static java.util.Objects.requireNonNullElse;

import java.time.format.DateTimeFormatterBuilder;
import java.time.temporal.ChronoField;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Translates the directives of C's and Python's {@code strftime} into java.time's, in English. */
public final class Strftime {
    /** Group 1 is a directive's flag and group 2 its letter. Both are absent for literal text. */
    public static final Pattern PART = Pattern.compile("(?s)%([-:]?)(.?)|[^%]+");

    /** Python reads the year 69 as 1969, and 68 as 2068. */
    public static final int FIRST_TWO_DIGIT_YEAR = 1969;

    private Strftime() {}

    /** Returns the pattern that prints the same field. */
    public static Optional<String> letters(String directive) {
        return Optional.ofNullable(
                switch (directive) {
                    case "Y" -> "uuuu";
                    case "y" -> "uu";
                    case "m" -> "MM";
                    case "d" -> "dd";
                    case "j" -> "DDD";
                    case "H" -> "HH";
                    case "I" -> "hh";
                    case "M" -> "mm";
                    case "S" -> "ss";
                    case "f" -> "SSSSSS";
                    case "p" -> "a";
                    case "b" -> "MMM";
                    case "B" -> "MMMM";
                    case "a" -> "EEE";
                    case "A" -> "EEEE";
                    case "F" -> "uuuu-MM-dd";
                    case "T", "X" -> "HH:mm:ss";
                    case "D", "x" -> "MM/dd/uu";
                    case "e" -> "ppd";
                    case "z" -> "xx";
                    case "Z" -> "zzz";
                    case "%" -> "'%'";
                    default -> null;
                });
    }

    /** Adds to a builder what reads the format. It throws an {@link IllegalArgumentException} for an unknown directive. */
    public static DateTimeFormatterBuilder appendParser(DateTimeFormatterBuilder builder, String format) {
        for (Matcher part = PART.matcher(format); part.find(); ) {
            String written = part.group();
            switch (requireNonNullElse(part.group(2), "literal")) {
                case "literal" -> builder.appendLiteral(written);
                case "e" -> builder.appendPattern("d");
                case "f" -> builder.appendFraction(ChronoField.NANO_OF_SECOND, 1, 6, false);
                case "y" -> builder.appendValueReduced(ChronoField.YEAR, 2, 2, FIRST_TWO_DIGIT_YEAR);
                case "z" -> builder.appendOffset("+HHmm", "Z");
                default ->
                    builder.appendPattern(letters(part.group(2))
                            .orElseThrow(() -> new IllegalArgumentException(written + " is not supported")));
            }
        }
        return builder;
    }
}
