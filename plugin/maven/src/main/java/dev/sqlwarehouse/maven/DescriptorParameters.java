package dev.sqlwarehouse.maven;

import static java.util.stream.Collectors.joining;

import dev.sqlwarehouse.api.Setting;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/**
 * Adds every {@link Setting} to each goal in {@code plugin.xml}, as a step of the plugin's own build. Maven then accepts and
 * evaluates them in {@code <configuration>}, and editors complete them, with no field declared for each.
 */
public final class DescriptorParameters {
    private static final String START = "<parameters>";

    private DescriptorParameters() {}

    public static void main(String[] arguments) throws IOException {
        // mvn -X prints every parameter, so those with secrets are left out.
        String parameters = Stream.of(Setting.values())
                .filter(setting -> !setting.isSecret())
                .map(setting -> parameter(setting.key(), "java.lang.String", setting.meaning()))
                .collect(joining(
                        "", START, parameter(PomConfiguration.VARS, "java.util.Map", "values for var(), by name")));
        Path descriptor = Path.of(arguments[0]);
        Files.writeString(
                descriptor,
                Files.readString(descriptor).replace(parameters, START).replace(START, parameters));
    }

    private static String parameter(String name, String type, String meaning) {
        return "\n<parameter><name>%s</name><type>%s</type><required>false</required><editable>true</editable><description><![CDATA[%s]]></description></parameter>"
                .formatted(name, type, meaning);
    }
}
