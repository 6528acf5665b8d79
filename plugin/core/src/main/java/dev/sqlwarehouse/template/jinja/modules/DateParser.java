package dev.sqlwarehouse.template.jinja.modules;

import static java.util.stream.Collectors.joining;

import dev.sqlwarehouse.project.value.Strftime;
import dev.sqlwarehouse.template.jinja.python.Py;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.Month;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAdjusters;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Implements Python's {@code strptime}. It matches a pattern as Python does, since java.time reads fields of varying width otherwise. */
final class DateParser {
    private static final List<String> MONTHS =
            Stream.of(Month.values()).map(Month::name).toList();
    private static final List<String> DAYS =
            Stream.of(DayOfWeek.values()).map(DayOfWeek::name).toList();

    private final List<String> directives = new ArrayList<>();
    private final Map<String, String> read = new HashMap<>();

    private DateParser() {}

    static PyDate parse(String text, String format) {
        var parser = new DateParser();
        Matcher fields = Pattern.compile(parser.patternOf(format), Pattern.CASE_INSENSITIVE)
                .matcher(text);
        if (!fields.lookingAt() || fields.end() < text.length()) {
            throw Py.error("'" + text + "' does not match the format '" + format + "'");
        }
        for (int index = 0; index < parser.directives.size(); index++) {
            parser.read.put(
                    parser.directives.get(index),
                    fields.group(index + 1).strip().toUpperCase(Locale.ROOT));
        }
        return new PyDate(
                parser.day().atTime(parser.time()),
                true,
                parser.text("z").map(ZoneOffset::of).map(PyZone::fixed));
    }

    private String patternOf(String format) {
        var pattern = new StringBuilder();
        for (Matcher part = Strftime.PART.matcher(format); part.find(); ) {
            String directive = part.group(2);
            if (directive == null || directive.equals("%")) {
                pattern.append(
                        Pattern.quote(directive == null ? part.group() : "%").replaceAll("\\s+", "\\\\E\\\\s+\\\\Q"));
            } else if (DateFormats.expansionOf(directive).isPresent()) {
                pattern.append(patternOf(DateFormats.expansionOf(directive).get()));
            } else {
                directives.add(directive.equals("e") ? "d" : directive);
                pattern.append('(').append(fieldOf(directive)).append(')');
            }
        }
        return pattern.toString();
    }

    private static String fieldOf(String directive) {
        return switch (directive) {
            case "Y", "G" -> "\\d{4}";
            case "y" -> "\\d\\d";
            case "m", "I" -> "1[0-2]|0?[1-9]";
            case "d", "e" -> "3[01]|[12]\\d|[0 ]?[1-9]";
            case "j" -> "36[0-6]|3[0-5]\\d|[12]\\d\\d|0?[1-9]\\d|0{0,2}[1-9]";
            case "H" -> "2[0-3]|[01]?\\d";
            case "M", "S" -> "[0-5]?\\d";
            case "f" -> "\\d{1,6}";
            case "U", "W", "V" -> "5[0-3]|[0-4]?\\d";
            case "w" -> "[0-6]";
            case "u" -> "[1-7]";
            case "p" -> "am|pm";
            case "z" -> "[-+]\\d\\d:?[0-5]\\d(?::?[0-5]\\d)?|Z";
            case "Z" -> "utc|gmt";
            case "B" -> String.join("|", MONTHS);
            case "A" -> String.join("|", DAYS);
            case "b", "a" ->
                (directive.equals("b") ? MONTHS : DAYS)
                        .stream().map(name -> name.substring(0, 3)).collect(joining("|"));
            default -> throw Py.error("strptime has no directive %" + directive);
        };
    }

    private Optional<String> text(String directive) {
        return Optional.ofNullable(read.get(directive));
    }

    private Optional<Integer> number(String directive) {
        return text(directive).map(Integer::valueOf);
    }

    /** Returns the place, from 1, of the name that a directive or its capital has read. */
    private Optional<Integer> named(String directive, List<String> names) {
        return text(directive)
                .or(() -> text(directive.toUpperCase(Locale.ROOT)))
                .map(start -> 1
                        + (int) names.stream()
                                .takeWhile(name -> !name.startsWith(start))
                                .count());
    }

    private LocalDate day() {
        int year = number("Y")
                .or(() -> number("y")
                        .map(two -> Strftime.FIRST_TWO_DIGIT_YEAR
                                + Math.floorMod(two - Strftime.FIRST_TWO_DIGIT_YEAR, 100)))
                .orElse(1900);
        Optional<Integer> weekday =
                named("a", DAYS).or(() -> number("u")).or(() -> number("w").map(day -> day == 0 ? 7 : day));
        LocalDate first = LocalDate.of(year, 1, 1);
        if (read.containsKey("G") || read.containsKey("V")) {
            if (!read.keySet().containsAll(Set.of("G", "V")) || weekday.isEmpty()) {
                throw Py.error("strptime needs %G, %V and a weekday together");
            }
            return LocalDate.parse(
                    String.format(
                            Locale.ROOT,
                            "%s-W%02d-%d",
                            read.get("G"),
                            number("V").orElseThrow(),
                            weekday.get()),
                    DateTimeFormatter.ISO_WEEK_DATE);
        }
        if (read.containsKey("j")) {
            return first.plusDays(number("j").orElseThrow() - 1L);
        }
        Optional<Integer> week = number("W").or(() -> number("U"));
        if (week.isPresent() && weekday.isPresent()) {
            DayOfWeek start = read.containsKey("W") ? DayOfWeek.MONDAY : DayOfWeek.SUNDAY;
            LocalDate weekStart = week.get() == 0
                    ? first.with(TemporalAdjusters.previousOrSame(start))
                    : first.with(TemporalAdjusters.nextOrSame(start)).plusWeeks(week.get() - 1L);
            return weekStart.plusDays(Math.floorMod(weekday.get() - start.getValue(), 7));
        }
        return LocalDate.of(
                year,
                number("m").or(() -> named("b", MONTHS)).orElse(1),
                number("d").orElse(1));
    }

    private LocalTime time() {
        int hour = number("I")
                .map(clock -> clock % 12 + (text("p").equals(Optional.of("PM")) ? 12 : 0))
                .or(() -> number("H"))
                .orElse(0);
        return LocalTime.of(
                hour,
                number("M").orElse(0),
                number("S").orElse(0),
                Integer.parseInt((text("f").orElse("") + "000000000").substring(0, 9)));
    }
}
