package dev.sqlwarehouse.cli;

import dev.sqlwarehouse.api.Level;
import dev.sqlwarehouse.api.Listener;
import dev.sqlwarehouse.api.Setting;
import java.io.PrintWriter;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Prints the log. Each line bears its level, so that no text of a user's can pose as another entry. */
record Terminal(PrintWriter out, Level threshold) implements Listener {
    private static final Pattern MAVENS_WORDS =
            Pattern.compile("(?<![\\w-])(?:-D(?:warehouse\\.)?(\\w+)(\\.?)|(?:mvn )?warehouse:(?=[a-z]))");

    @Override
    public void message(Level level, String text) {
        synchronized (out) {
            (level == Level.DEBUG ? text : inOwnWords(text))
                    .lines()
                    .forEach(line -> out.println("[" + level + "] " + line));
            out.flush();
        }
    }

    /** Messages name goals and settings as Maven spells them. */
    static String inOwnWords(String text) {
        return !text.contains("-D") && !text.contains("warehouse:")
                ? text
                : MAVENS_WORDS.matcher(text).replaceAll(found -> {
                    String key = found.group(1);
                    if (key == null) {
                        return "warehouse ";
                    }
                    return key.equals("var") || key.equals("arg")
                            ? "--" + key + " "
                            : Stream.of(Setting.values())
                                    .filter(setting -> setting.key().equals(key))
                                    .findFirst()
                                    .map(setting -> setting.option() + found.group(2))
                                    .orElse(found.group());
                });
    }
}
