sed -i s/ehco/echo/ greet.sh
