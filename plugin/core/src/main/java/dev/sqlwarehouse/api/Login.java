package dev.sqlwarehouse.api;

/**
 * Holds a database login, of which either part may be empty.
 *
 * @param user the user's name
 * @param password the user's password
 */
public record Login(String user, String password) {
    /** Returns the user's name alone. */
    @Override
    public String toString() {
        return user;
    }
}
