package dev.sqlwarehouse.dbt.deps;

import dev.sqlwarehouse.diagnostic.Secrets;
import java.util.Optional;
import java.util.regex.Pattern;

/** Says where a package comes from. Its login and its query may be secrets, so {@link #toString} has neither. */
record Address(String url) {
    // A password may hold a slash or an at sign that nobody has escaped. Jinja is no secret, as it only names one.
    private static final Pattern LOGIN =
            Pattern.compile("(?i)(?<=https?://)[^/{]*@|(?<=://)[^/:{\\[]*:(?!\\d+/)[^{]*@");
    private static final Pattern QUERY = Pattern.compile("\\?[^{}]+$");

    /** Returns the user and the password as they are written, with the colon between them. */
    Optional<String> login() {
        return LOGIN.matcher(url)
                .results()
                .findFirst()
                .map(found -> found.group().replaceFirst("@$", ""));
    }

    String withoutLogin() {
        return LOGIN.matcher(url).replaceFirst("");
    }

    /** Masks what another program has repeated of the secret parts. */
    String maskIn(String message) {
        var secrets = new Secrets();
        login().ifPresent(login -> {
            secrets.add(login);
            secrets.add(login.substring(login.indexOf(':') + 1));
        });
        QUERY.matcher(url).results().forEach(query -> secrets.add(query.group()));
        return secrets.mask(message.replace(url, toString()));
    }

    @Override
    public String toString() {
        return QUERY.matcher(withoutLogin()).replaceFirst("");
    }
}
