autocmd BufNewFile,BufRead *.vir set filetype=vir
" udev and others use .rules too, so the file must hold a statement of ours.
autocmd BufNewFile,BufRead *.rules
      \ if search('\v^\s*(combine|expand|split|pair|select|def|node|extern|import|types) ', 'cnw') |
      \   set filetype=lanewiserules |
      \ endif
