package dev.sqlwarehouse.project.pipe;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Holds a path in which {@code *} and {@code ?} match within a name, and a {@code **} between slashes any run of folders. */
public record PathPattern(String text) {
    private static final String ANY_FOLDERS = "**";

    /** A path that ends in a slash stands for the files in that folder, and one that ends in ** for all below it. */
    public static PathPattern of(String written) {
        return new PathPattern(written.endsWith("/") ? written + "*" : written.replaceFirst("(^|/)\\*\\*$", "$1**/*"));
    }

    static PathPattern ofLocal(String written) {
        return of(written.replace('\\', '/').replaceAll("/(\\.?/)+", "/").replaceFirst("^\\./(?=.)", ""));
    }

    /** Returns what every match starts with. */
    public String prefix() {
        return text.split("[*?]", 2)[0];
    }

    /** Returns the folder that holds every match: empty, or ending in a slash. */
    public String folder() {
        return prefix().substring(0, prefix().lastIndexOf('/') + 1);
    }

    /** Returns how many levels below {@link #folder} a match may lie. */
    public int depth() {
        List<String> below = names(text.substring(folder().length()));
        return below.contains(ANY_FOLDERS) ? Integer.MAX_VALUE : below.size();
    }

    /** Tests paths with forward slashes. */
    public Predicate<String> matcher() {
        String pattern = names(text).stream()
                .map(name -> name.equals(ANY_FOLDERS) ? "(?:.*/)?" : nameAsRegex(name) + "/")
                .collect(joining());
        Predicate<String> withSlash = Pattern.compile(pattern, Pattern.DOTALL).asMatchPredicate();
        return path -> withSlash.test(path + "/");
    }

    private static String nameAsRegex(String name) {
        return letters(name).stream()
                .map(letter -> letter.equals("*") ? "[^/]*" : letter.equals("?") ? "[^/]" : Pattern.quote(letter))
                .collect(joining());
    }

    /** Returns whether some path matches both. */
    boolean overlaps(PathPattern other) {
        return meet(
                names(text),
                names(other.text),
                ANY_FOLDERS,
                (name, otherName) -> meet(
                        letters(name),
                        letters(otherName),
                        "*",
                        (one, two) -> one.equals(two) || one.equals("?") || two.equals("?")));
    }

    private static boolean meet(
            List<String> left, List<String> right, String anyRun, BiPredicate<String, String> agree) {
        // Whether the first l parts of one and the first r of the other can spell the same thing.
        boolean[][] reached = new boolean[left.size() + 2][right.size() + 2];
        reached[0][0] = true;
        for (int l = 0; l <= left.size(); l++) {
            for (int r = 0; r <= right.size(); r++) {
                if (!reached[l][r]) {
                    continue;
                }
                if ((l < left.size() && left.get(l).equals(anyRun))
                        || (r < right.size() && right.get(r).equals(anyRun))) {
                    reached[l + 1][r] = true;
                    reached[l][r + 1] = true;
                } else if (l < left.size() && r < right.size() && agree.test(left.get(l), right.get(r))) {
                    reached[l + 1][r + 1] = true;
                }
            }
        }
        return reached[left.size()][right.size()];
    }

    private static List<String> names(String path) {
        return List.of(path.split("/", -1));
    }

    private static List<String> letters(String name) {
        return name.codePoints().mapToObj(Character::toString).toList();
    }
}
