# Takes marks and commands, each ended by a NUL. Runs each command in a subshell, then prints its mark and status.
printf '\0'
while IFS= read -r -d '' __mark && IFS= read -r -d '' __command; do
  (eval "$__command") </dev/null
  printf '\0%s%03d' "$__mark" "$?"
done
