" Appends each line to the file `groups`, as WORD=GROUP for each of its words.
for number in range(1, line('$'))
  let [words, end] = [[], 0]
  while match(getline(number), '\w', end) >= 0
    let [word, start, end] = matchstrpos(getline(number), '[%@#]\?\w\+', end)
    call add(words, word . '=' . synIDattr(synID(number, start + 1, 1), 'name'))
  endwhile
  call writefile([join(words)], 'groups', 'a')
endfor
quit
