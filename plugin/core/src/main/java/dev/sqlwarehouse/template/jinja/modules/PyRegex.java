package dev.sqlwarehouse.template.jinja.modules;

import dev.sqlwarehouse.template.jinja.python.Args;
import dev.sqlwarehouse.template.jinja.python.Py;
import dev.sqlwarehouse.template.jinja.python.PyDict;
import dev.sqlwarehouse.template.jinja.python.PyNumber;
import dev.sqlwarehouse.template.jinja.python.PyObject;
import dev.sqlwarehouse.template.jinja.python.PyText;
import dev.sqlwarehouse.template.jinja.python.Sizes;
import dev.sqlwarehouse.template.jinja.python.TextMethods;
import dev.sqlwarehouse.template.jinja.python.Work;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Holds a compiled pattern of Python's {@code re}. {@code groups} are the numbers of those that have names. */
public record PyRegex(Pattern pattern, Map<String, Integer> groups) implements PyObject {
    private static final Map<String, Integer> FLAGS = Map.of(
            "IGNORECASE",
            2,
            "I",
            2,
            "MULTILINE",
            8,
            "M",
            8,
            "DOTALL",
            16,
            "S",
            16,
            "VERBOSE",
            64,
            "X",
            64,
            "ASCII",
            256,
            "A",
            256);
    private static final Map<String, Integer> PLACE_OF_FLAGS = Map.of(
            "compile",
            1,
            "match",
            2,
            "search",
            2,
            "fullmatch",
            2,
            "findall",
            2,
            "finditer",
            2,
            "split",
            3,
            "sub",
            4,
            "subn",
            4);
    private static final Pattern SYNTAX = Pattern.compile(
            "(?s)\\\\.|\\[\\^?]?(?:\\\\.|[^]\\\\])*+]|\\(\\?P<(\\w+)>|\\(\\?P=(\\w+)\\)|\\(\\??|\\{(?:\\d+,?\\d*|,\\d+)}|\\{");
    private static final Pattern REFERENCE = Pattern.compile("(?s)\\\\(?:g<(\\w+)>|(\\d\\d?)|.)");

    public static Py module() {
        return PyObject.of("module re", name -> {
            if (name.equals("escape")) {
                return Py.function(
                        name,
                        args -> Py.of(args.text(0, "pattern").replaceAll("[-()\\[\\]{}?*+|^$\\\\.&~#\\s]", "\\\\$0")));
            }
            Integer place = PLACE_OF_FLAGS.get(name);
            return place == null
                    ? Optional.ofNullable(FLAGS.get(name))
                            .map(flag -> Py.of(flag))
                            .orElse(null)
                    : Py.function(name, args -> {
                        PyRegex regex = args.required(0, "pattern") instanceof PyRegex compiled
                                ? compiled
                                : compile(args.text(0, "pattern"), args.whole(place, "flags", 0));
                        return name.equals("compile") ? regex : regex.method(args.after(1));
                    });
        });
    }

    private static PyRegex compile(String written, int flags) {
        Map<String, Integer> groups = new LinkedHashMap<>();
        var translated = new StringBuilder();
        Matcher part = SYNTAX.matcher(written);
        for (int count = 0; part.find(); ) {
            String text = part.group();
            if (part.group(1) != null) {
                groups.put(part.group(1), count + 1);
                text = "(";
            }
            count += text.equals("(") ? 1 : 0;
            if (part.group(2) != null) {
                text = "(?:\\" + groups.get(part.group(2)) + ")";
            } else if (text.startsWith("[")) {
                // Java would take these for a nested class, and for an intersection.
                text = "["
                        + new TextMethods(text.substring(1))
                                .eachMatch("\\\\.|[\\[&]", sign -> sign.length() == 1 ? "\\" + sign : sign);
            } else {
                text = text.equals("\\Z") ? "\\z" : text.equals("{") ? "\\{" : text.replace("{,", "{0,");
            }
            part.appendReplacement(translated, Matcher.quoteReplacement(text));
        }
        int options = Pattern.UNIX_LINES
                | ((flags & 256) == 0 ? Pattern.UNICODE_CHARACTER_CLASS : 0)
                | ((flags & 2) == 0 ? 0 : Pattern.CASE_INSENSITIVE)
                | ((flags & 8) == 0 ? 0 : Pattern.MULTILINE)
                | ((flags & 16) == 0 ? 0 : Pattern.DOTALL)
                | ((flags & 64) == 0 ? 0 : Pattern.COMMENTS);
        return new PyRegex(Pattern.compile(part.appendTail(translated).toString(), options), groups);
    }

    @Override
    public String type() {
        return "Pattern";
    }

    @Override
    public Optional<Py> attribute(String name) {
        return PLACE_OF_FLAGS.containsKey(name) ? Optional.of(Py.function(name, this::method)) : Optional.empty();
    }

    private Py method(Args args) {
        String text = args.text(args.function().startsWith("sub") ? 1 : 0, "string");
        Matcher matcher = pattern.matcher(new Watched(text));
        return switch (args.function()) {
            case "match" -> matcher.lookingAt() ? new Match(matcher, groups) : Py.none();
            case "fullmatch" -> matcher.matches() ? new Match(matcher, groups) : Py.none();
            case "search" -> matcher.find() ? new Match(matcher, groups) : Py.none();
            case "finditer" -> Py.list(matches(matcher, 0));
            case "findall" ->
                Py.list(matches(matcher, 0).stream().map(Match::found).toList());
            case "split" -> split(text, matches(matcher, args.whole(1, "maxsplit", 0)));
            default -> {
                List<Match> matches = matches(matcher, args.whole(2, "count", 0));
                Py result = replace(text, matches, args.required(0, "repl"));
                yield args.function().equals("sub") ? result : Py.tuple(result, Py.of(matches.size()));
            }
        };
    }

    private List<Match> matches(Matcher matcher, int most) {
        List<Match> matches = new ArrayList<>();
        while ((most == 0 || matches.size() < most) && matcher.find()) {
            matches.add(new Match(matcher.toMatchResult(), groups));
            Sizes.ofList(matches.size());
        }
        return matches;
    }

    private static Py split(String text, List<Match> matches) {
        List<Py> parts = new ArrayList<>();
        int copied = 0;
        for (Match match : matches) {
            parts.add(Py.of(text.substring(copied, match.result().start())));
            parts.addAll(match.captured(Py.none()));
            copied = match.result().end();
        }
        parts.add(Py.of(text.substring(copied)));
        return Py.list(parts);
    }

    private static Py replace(String text, List<Match> matches, Py replacement) {
        var result = new StringBuilder();
        int copied = 0;
        for (Match match : matches) {
            result.append(text, copied, match.result().start())
                    .append(
                            replacement instanceof PyText template
                                    ? match.expand(template.text())
                                    : replacement.call(Args.of(match)).str());
            copied = match.result().end();
            Sizes.ofText(result.length());
        }
        return Py.of(result.append(text, copied, text.length()).toString());
    }

    private record Match(MatchResult result, Map<String, Integer> names) implements PyObject {
        @Override
        public String type() {
            return "Match";
        }

        private int number(Py group) {
            int number = group instanceof PyText name ? names.getOrDefault(name.text(), -1) : PyNumber.index(group);
            if (number < 0 || number > result.groupCount()) {
                throw Py.error("the pattern has no group " + group.repr());
            }
            return number;
        }

        private Py group(Py which, Py otherwise) {
            return Optional.ofNullable(result.group(number(which))).map(Py::of).orElse(otherwise);
        }

        List<Py> captured(Py otherwise) {
            return IntStream.rangeClosed(1, result.groupCount())
                    .mapToObj(number -> group(Py.of(number), otherwise))
                    .toList();
        }

        Py found() {
            return result.groupCount() > 1
                    ? Py.tuple(captured(Py.of("")))
                    : group(Py.of(result.groupCount()), Py.of(""));
        }

        String expand(String template) {
            return REFERENCE.matcher(template).replaceAll(part -> {
                String name = part.group(1) != null ? part.group(1) : part.group(2);
                return Matcher.quoteReplacement(
                        name != null
                                ? group(
                                                name.matches("\\d\\d?") ? Py.of(Integer.parseInt(name)) : Py.of(name),
                                                Py.of(""))
                                        .str()
                                : part.group().matches("\\\\[ntr\\\\]")
                                        ? part.group().translateEscapes()
                                        : part.group());
            });
        }

        @Override
        public Optional<Py> item(Py key) {
            return Optional.of(group(key, Py.none()));
        }

        @Override
        public Optional<Py> attribute(String name) {
            return Set.of("group", "groups", "groupdict", "start", "end", "span")
                            .contains(name)
                    ? Optional.of(Py.function(name, this::method))
                    : Optional.empty();
        }

        private Py method(Args args) {
            Py first = args.get(0, "group").orElse(Py.of(0));
            return switch (args.function()) {
                case "group" ->
                    args.positional().size() > 1
                            ? Py.tuple(args.positional().stream().map(this::at).toList())
                            : at(first);
                case "groups" -> Py.tuple(captured(args.get(0, "default").orElse(Py.none())));
                case "start" -> Py.of(result.start(number(first)));
                case "end" -> Py.of(result.end(number(first)));
                case "span" -> Py.tuple(Py.of(result.start(number(first))), Py.of(result.end(number(first))));
                default ->
                    PyDict.of(Args.of(Py.list(names.keySet().stream()
                            .map(Py::of)
                            .map(name -> Py.tuple(name, at(name)))
                            .toList())));
            };
        }
    }

    /** Wraps text that ends a search which backtracks past the time limit. */
    private static final class Watched implements CharSequence {
        private final String text;

        private int reads;

        Watched(String text) {
            this.text = text;
        }

        @Override
        public char charAt(int index) {
            if (++reads % 1024 == 0) {
                Work.spend(1024);
            }
            return text.charAt(index);
        }

        @Override
        public int length() {
            return text.length();
        }

        @Override
        public CharSequence subSequence(int start, int end) {
            return text.subSequence(start, end);
        }

        @Override
        public String toString() {
            return text;
        }
    }
}
