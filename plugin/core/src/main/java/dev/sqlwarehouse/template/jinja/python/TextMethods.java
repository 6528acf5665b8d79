package dev.sqlwarehouse.template.jinja.python;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Implements the methods of a str. */
public record TextMethods(String text) {
    private static final Set<String> NAMES = Set.of(
            "lower",
            "casefold",
            "upper",
            "title",
            "capitalize",
            "swapcase",
            "strip",
            "lstrip",
            "rstrip",
            "split",
            "rsplit",
            "splitlines",
            "join",
            "replace",
            "startswith",
            "endswith",
            "find",
            "rfind",
            "index",
            "rindex",
            "count",
            "format",
            "zfill",
            "ljust",
            "rjust",
            "center",
            "partition",
            "rpartition",
            "removeprefix",
            "removesuffix",
            "isdigit",
            "isdecimal",
            "isnumeric",
            "isalpha",
            "isalnum",
            "isspace",
            "islower",
            "isupper",
            "isidentifier",
            "isascii",
            "istitle",
            "isprintable",
            "expandtabs",
            "format_map");

    private static final Pattern LINE = Pattern.compile("([^\\v\\x1c-\\x1e]*+)(?:\r\n|[\\v\\x1c-\\x1e])?");

    Optional<Py> named(String name) {
        return NAMES.contains(name) ? Optional.of(Py.function(name, this::call)) : Optional.empty();
    }

    public Py call(Args args) {
        String name = args.function();
        if (!name.matches("format|join") && args.get(0, "").orElse(Py.none()) instanceof PyText part) {
            Sizes.ofSearch(text, part.text());
        }
        return switch (name) {
            case "lower" -> Py.of(lower(text));
            case "casefold" -> Py.of(lower(upper(text)).replace('ς', 'σ'));
            case "istitle" ->
                Py.of(!lower(text).equals(upper(text))
                        && call(args.to("title")).str().equals(text));
            case "isprintable" -> Py.of(text.matches("[ [^\\p{C}\\p{Z}]]*"));
            case "expandtabs" -> Py.of(expandTabs(args.whole(0, "tabsize", 8)));
            case "format_map" -> Py.of(BraceFormat.format(text, PyDict.of(args).asArguments()));
            case "upper" -> Py.of(upper(text));
            case "title" -> Py.of(eachMatch("\\p{L}+", TextMethods::capitalized));
            case "capitalize" -> Py.of(capitalized(text));
            case "swapcase" ->
                Py.of(eachMatch("\\p{L}", letter -> letter.equals(upper(letter)) ? lower(letter) : upper(letter)));
            case "strip", "lstrip", "rstrip" ->
                Py.of(strip(args.given(0, "chars").map(Py::str), !name.equals("rstrip"), !name.equals("lstrip")));
            case "split" -> Py.texts(split(args.given(0, "sep").map(Py::str), args.whole(1, "maxsplit", -1)));
            case "rsplit" -> {
                List<String> parts = new TextMethods(reversed(text))
                        .split(
                                args.given(0, "sep").map(Py::str).map(TextMethods::reversed),
                                args.whole(1, "maxsplit", -1));
                Collections.reverse(parts);
                yield Py.texts(parts.stream().map(TextMethods::reversed).toList());
            }
            case "splitlines" ->
                Py.texts(LINE.matcher(text)
                        .results()
                        .filter(line -> !line.group().isEmpty())
                        .map(line -> line.group(args.flag(0, "keepends", false) ? 0 : 1))
                        .toList());
            case "join" ->
                Py.of(join(args.required(0, "items").iterate().stream()
                        .map(item -> Args.of(item).to(name).text(0, "item"))
                        .toList()));
            case "replace" -> Py.of(replace(args.text(0, "old"), args.text(1, "new"), args.whole(2, "count", -1)));
            case "startswith", "endswith" -> {
                Py given = args.required(0, "prefix");
                String part = part(args);
                yield Py.of((given instanceof PySequence several ? several.items() : List.of(given))
                        .stream().map(Py::str).anyMatch(name.equals("startswith") ? part::startsWith : part::endsWith));
            }
            case "find", "rfind", "index", "rindex" -> Py.of(find(args));
            case "count" ->
                Py.of(Pattern.compile(args.text(0, "sub"), Pattern.LITERAL)
                        .matcher(part(args))
                        .results()
                        .count());
            case "format" -> Py.of(BraceFormat.format(text, args));
            case "zfill" -> Py.of(FormatSpec.pad(text, "0", '=', args.whole(0, "width")));
            case "ljust", "rjust" ->
                Py.of(FormatSpec.pad(
                        text, args.text(1, "fillchar", " "), name.equals("ljust") ? '<' : '>', args.whole(0, "width")));
            case "center" -> Py.of(center(args.whole(0, "width", 80), args.text(1, "fillchar", " ")));
            case "partition", "rpartition" -> partition(args.text(0, "sep"), name.equals("partition"));
            case "removeprefix" ->
                Py.of(text.substring(
                        text.startsWith(args.text(0, "prefix"))
                                ? args.text(0, "prefix").length()
                                : 0));
            case "removesuffix" ->
                Py.of(text.substring(
                        0,
                        text.length()
                                - (text.endsWith(args.text(0, "suffix"))
                                        ? args.text(0, "suffix").length()
                                        : 0)));
            case "isdecimal" -> consistsOf(Character::isDigit);
            case "isdigit" -> Py.of(text.matches("[\\p{Nd}²³¹⁰⁴-⁹₀-₉①-⑨]+"));
            case "isnumeric" -> Py.of(text.matches("\\p{N}+"));
            case "isalpha" -> consistsOf(Character::isLetter);
            case "isalnum" -> consistsOf(Character::isLetterOrDigit);
            case "isspace" -> consistsOf(TextMethods::isSpace);
            case "islower" -> Py.of(text.equals(lower(text)) && !text.equals(upper(text)));
            case "isupper" -> Py.of(text.equals(upper(text)) && !text.equals(lower(text)));
            case "isascii" -> Py.of(text.chars().allMatch(unit -> unit < 128));
            default -> Py.of(text.matches("[\\p{L}_][\\p{L}\\p{Nd}_]*"));
        };
    }

    private String expandTabs(int size) {
        var result = new StringBuilder();
        int column = 0;
        for (int point : text.codePoints().toArray()) {
            int width = point != '\t' ? 1 : size > 0 ? size - column % size : 0;
            Sizes.ofText((long) result.length() + width);
            result.append(point == '\t' ? " ".repeat(width) : Character.toString(point));
            column = point == '\n' || point == '\r' ? 0 : column + width;
        }
        return result.toString();
    }

    private static boolean isSpace(int point) {
        return Character.isWhitespace(point) || Character.isSpaceChar(point) || point == 0x85;
    }

    private static String lower(String text) {
        return text.toLowerCase(Locale.ROOT);
    }

    private static String upper(String text) {
        return text.toUpperCase(Locale.ROOT);
    }

    private static String reversed(String text) {
        return new StringBuilder(text).reverse().toString();
    }

    public static String capitalized(String text) {
        int second = text.isEmpty() ? 0 : text.offsetByCodePoints(0, 1);
        return upper(text.substring(0, second)) + lower(text.substring(second));
    }

    public String eachMatch(String pattern, UnaryOperator<String> change) {
        return Pattern.compile(pattern)
                .matcher(text)
                .replaceAll(match -> Matcher.quoteReplacement(change.apply(match.group())));
    }

    private Py consistsOf(IntPredicate kind) {
        return Py.of(!text.isEmpty() && text.codePoints().allMatch(kind));
    }

    public String strip(Optional<String> characters, boolean left, boolean right) {
        IntPredicate goes = characters.isEmpty()
                ? TextMethods::isSpace
                : point -> characters.get().indexOf(point) >= 0;
        int start = 0;
        int end = text.length();
        while (left && start < end && goes.test(text.codePointAt(start))) {
            start = text.offsetByCodePoints(start, 1);
        }
        while (right && start < end && goes.test(text.codePointBefore(end))) {
            end = text.offsetByCodePoints(end, -1);
        }
        return text.substring(start, end);
    }

    private List<String> split(Optional<String> separator, int most) {
        if (separator.filter(String::isEmpty).isPresent()) {
            throw Py.error("split got an empty separator");
        }
        int limit = most < 0 ? -1 : most + 1;
        List<String> parts = new ArrayList<>(List.of(
                separator.isPresent()
                        ? text.split(Pattern.quote(separator.get()), limit)
                        : strip(separator, true, false).split("(?U)\\s+", limit)));
        parts.removeIf(part -> separator.isEmpty() && part.isEmpty());
        return parts;
    }

    public String join(List<String> parts) {
        Sizes.ofText(parts.stream()
                .mapToLong(part -> (long) part.length() + text.length())
                .sum());
        return String.join(text, parts);
    }

    public String replace(String old, String fresh, int most) {
        var result = new StringBuilder();
        Matcher found = Pattern.compile(old, Pattern.LITERAL).matcher(text);
        for (int done = 0; done != most && found.find(); done++) {
            found.appendReplacement(result, Matcher.quoteReplacement(fresh));
            Sizes.ofText(result.length());
        }
        return found.appendTail(result).toString();
    }

    /** Returns what lies between the arguments {@code start} and {@code end}. */
    private String part(Args args) {
        return args.positional().size() < 2
                ? text
                : Operators.slice(
                                Py.of(text),
                                args.required(1, "start"),
                                args.get(2, "end").orElse(Py.none()),
                                Py.none())
                        .str();
    }

    private int find(Args args) {
        String part = part(args);
        int offset = args.function().startsWith("r")
                ? part.lastIndexOf(args.text(0, "sub"))
                : part.indexOf(args.text(0, "sub"));
        if (offset < 0 && args.function().endsWith("index")) {
            throw Py.error(args.required(0, "sub").repr() + " is not in the text");
        }
        int start = args.whole(1, "start", 0);
        return offset < 0
                ? -1
                : part.codePointCount(0, offset) + (start < 0 ? Math.max(0, start + new PyText(text).length()) : start);
    }

    private String center(int width, String fill) {
        int length = new PyText(text).length();
        int spare = Math.max(0, width - length);
        return FormatSpec.pad(
                FormatSpec.pad(text, fill, '>', length + spare / 2 + (spare & width & 1)), fill, '<', width);
    }

    private Py partition(String separator, boolean first) {
        int at = first ? text.indexOf(separator) : text.lastIndexOf(separator);
        List<String> parts = at >= 0
                ? List.of(text.substring(0, at), separator, text.substring(at + separator.length()))
                : first ? List.of(text, "", "") : List.of("", "", text);
        return Py.tuple(Py.texts(parts).items());
    }
}
